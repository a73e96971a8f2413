group: cloudwatchevents

kinds:
  aws_cloudwatch_event_*: "*"

versions:
  aws_cloudwatch_event_connection: {cluster: v1beta2}
  aws_cloudwatch_event_permission: {cluster: v1beta2}
  aws_cloudwatch_event_target: {cluster: v1beta2}

externalNames:
  aws_cloudwatch_event_api_destination: {argument: name}
  aws_cloudwatch_event_archive: {argument: name}
  aws_cloudwatch_event_bus: {argument: name}
  aws_cloudwatch_event_connection: {argument: name}
  aws_cloudwatch_event_rule:
    argument: name
    id: "{event_bus_name}/{externalName} || {externalName}"
  aws_cloudwatch_event_target:
    importId: "{event_bus_name|'default'}/{rule}/{target_id} || {externalName}"

references:
  aws_cloudwatch_event_api_destination:
    connection_arn: aws_cloudwatch_event_connection.arn
  aws_cloudwatch_event_archive:
    event_source_arn: aws_cloudwatch_event_bus.arn
    kms_key_identifier: aws_kms_key.id
  aws_cloudwatch_event_bus_policy:
    event_bus_name: aws_cloudwatch_event_bus
  aws_cloudwatch_event_connection:
    kms_key_identifier: aws_kms_key.id
  aws_cloudwatch_event_permission:
    condition.value: aws_organizations_organization.id
    event_bus_name: aws_cloudwatch_event_bus
  aws_cloudwatch_event_rule:
    event_bus_name: aws_cloudwatch_event_bus
  aws_cloudwatch_event_target:
    ecs_target.task_definition_arn: aws_ecs_task_definition.arn
    event_bus_name: aws_cloudwatch_event_bus
    rule: aws_cloudwatch_event_rule
