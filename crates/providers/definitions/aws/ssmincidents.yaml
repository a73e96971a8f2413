group: ssmincidents

kinds:
  aws_ssmincidents_*: "*"
