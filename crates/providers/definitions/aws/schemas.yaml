group: schemas

kinds:
  aws_schemas_*: "*"

externalNames:
  aws_schemas_registry: {argument: name}

references:
  aws_schemas_discoverer:
    source_arn: aws_cloudwatch_event_bus.arn
  aws_schemas_schema:
    registry_name: aws_schemas_registry
