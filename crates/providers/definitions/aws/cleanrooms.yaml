group: cleanrooms

kinds:
  aws_cleanrooms_*: "*"
