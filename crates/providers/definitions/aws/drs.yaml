group: drs

kinds:
  aws_drs_*: "*"
