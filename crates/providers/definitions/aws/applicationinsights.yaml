group: applicationinsights

kinds:
  aws_applicationinsights_application: Application

externalNames:
  aws_applicationinsights_application: {argument: resource_group_name}
