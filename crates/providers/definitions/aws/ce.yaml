group: ce

kinds:
  aws_ce_*: "*"
