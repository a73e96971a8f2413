group: securitylake

kinds:
  aws_securitylake_*: "*"
