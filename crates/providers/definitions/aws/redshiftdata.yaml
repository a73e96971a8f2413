group: redshiftdata

kinds:
  aws_redshiftdata_*: "*"
