group: storagegateway

kinds:
  aws_storagegateway_*: "*"
