group: codeconnections

kinds:
  aws_codeconnections_*: "*"
