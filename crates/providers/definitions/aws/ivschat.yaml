group: ivschat

kinds:
  aws_ivschat_*: "*"
