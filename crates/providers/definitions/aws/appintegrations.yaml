group: appintegrations

kinds:
  aws_appintegrations_*: "*"

versions:
  aws_appintegrations_event_integration: {cluster: v1beta2}

externalNames:
  aws_appintegrations_event_integration: {argument: name}
