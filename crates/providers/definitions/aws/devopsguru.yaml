group: devopsguru

kinds:
  aws_devopsguru_*: "*"
