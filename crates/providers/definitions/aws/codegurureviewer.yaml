group: codegurureviewer

kinds:
  aws_codegurureviewer_*: "*"
