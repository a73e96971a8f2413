group: m2

kinds:
  aws_m2_*: "*"
