group: codecatalyst

kinds:
  aws_codecatalyst_*: "*"
