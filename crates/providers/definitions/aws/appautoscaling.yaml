group: appautoscaling

kinds:
  aws_appautoscaling_*: "*"

versions:
  aws_appautoscaling_policy: {cluster: v1beta2}
  aws_appautoscaling_scheduled_action: {cluster: v1beta2}

externalNames:
  aws_appautoscaling_policy:
    argument: name
    id: "{service_namespace}/{resource_id}/{scalable_dimension}/{externalName}"

references:
  aws_appautoscaling_policy:
    resource_id: aws_appautoscaling_target.resource_id
    scalable_dimension: aws_appautoscaling_target.scalable_dimension
    service_namespace: aws_appautoscaling_target.service_namespace
  aws_appautoscaling_scheduled_action:
    resource_id: aws_appautoscaling_target.resource_id
    scalable_dimension: aws_appautoscaling_target.scalable_dimension
    service_namespace: aws_appautoscaling_target.service_namespace
