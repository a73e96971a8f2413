group: globalaccelerator

kinds:
  aws_globalaccelerator_*: "*"

versions:
  aws_globalaccelerator_accelerator: {cluster: v1beta2}

references:
  aws_globalaccelerator_endpoint_group:
    listener_arn: aws_globalaccelerator_listener
  aws_globalaccelerator_listener:
    accelerator_arn: aws_globalaccelerator_accelerator
