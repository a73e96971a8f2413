group: ssmcontacts

kinds:
  aws_ssmcontacts_*: "*"
