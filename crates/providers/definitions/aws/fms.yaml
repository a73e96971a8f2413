group: fms

kinds:
  aws_fms_*: "*"
