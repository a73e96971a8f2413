group: comprehend

kinds:
  aws_comprehend_*: "*"
