group: lexv2models

kinds:
  aws_lexv2models_*: "*"
