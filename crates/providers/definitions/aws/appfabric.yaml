group: appfabric

kinds:
  aws_appfabric_*: "*"
