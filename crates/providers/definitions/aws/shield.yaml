group: shield

kinds:
  aws_shield_*: "*"
