group: odb

kinds:
  aws_odb_*: "*"
