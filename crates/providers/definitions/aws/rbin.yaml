group: rbin

kinds:
  aws_rbin_*: "*"
