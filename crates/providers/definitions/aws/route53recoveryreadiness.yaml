group: route53recoveryreadiness

kinds:
  aws_route53recoveryreadiness_*: "*"

versions:
  aws_route53recoveryreadiness_resource_set: {cluster: v1beta2}

externalNames:
  aws_route53recoveryreadiness_cell: {argument: cell_name}
  aws_route53recoveryreadiness_readiness_check: {argument: readiness_check_name}
  aws_route53recoveryreadiness_recovery_group: {argument: recovery_group_name}
  aws_route53recoveryreadiness_resource_set: {argument: resource_set_name}

references:
  aws_route53recoveryreadiness_resource_set:
    resources.resource_arn: aws_cloudwatch_metric_alarm.arn
