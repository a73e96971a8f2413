group: docdbelastic

kinds:
  aws_docdbelastic_*: "*"
