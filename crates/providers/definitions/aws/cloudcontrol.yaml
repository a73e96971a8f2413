group: cloudcontrol

kinds:
  aws_cloudcontrolapi_resource: Resource
