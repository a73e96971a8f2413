group: ecs

kinds:
  aws_ecs_*: "*"

versions:
  aws_ecs_capacity_provider: {cluster: v1beta2}
  aws_ecs_cluster: {cluster: v1beta2}
  aws_ecs_service: {cluster: v1beta2}
  aws_ecs_task_definition: {cluster: v1beta2}

externalNames:
  aws_ecs_capacity_provider:
    argument: name
    id: "arn:{provider.partition}:ecs:{provider.region}:{provider.account_id}:capacity-provider/{externalName}"
    wholeIdPrefix: "arn:"
  aws_ecs_cluster:
    argument: name
    id: "arn:{provider.partition}:ecs:{provider.region}:{provider.account_id}:cluster/{externalName}"
    importId: "{externalName}"
  aws_ecs_express_gateway_service:
    fromState: "{service_arn}"
    unverified: true
  aws_ecs_service:
    argument: name
    id: "arn:{provider.partition}:ecs:{provider.region}:{provider.account_id}:service/{cluster[-1]|'default'}/{externalName}"
    importId: "{cluster[-1]|'default'}/{externalName}"
  aws_ecs_task_definition:
    fromState: "{arn}"
    importId: "{externalName}"

references:
  aws_ecs_capacity_provider:
    auto_scaling_group_provider.auto_scaling_group_arn: aws_autoscaling_group.arn
  aws_ecs_cluster_capacity_providers:
    cluster_name: aws_ecs_cluster
  aws_ecs_service:
    cluster: aws_ecs_cluster
    iam_role: aws_iam_role.arn
    load_balancer.target_group_arn: aws_lb_target_group
    network_configuration.security_groups:
      to: aws_security_group
      ref: securityGroupRefs
      selector: securityGroupSelector
    network_configuration.subnets: {to: aws_subnet, ref: subnetRefs, selector: subnetSelector}
    task_definition: aws_ecs_task_definition.arn
