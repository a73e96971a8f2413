group: finspace

kinds:
  aws_finspace_*: "*"
