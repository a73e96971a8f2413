group: deploy

kinds:
  aws_codedeploy_*: "*"

versions:
  aws_codedeploy_deployment_config: {cluster: v1beta2}
  aws_codedeploy_deployment_group: {cluster: v1beta2}

externalNames:
  aws_codedeploy_app: {argument: name}
  aws_codedeploy_deployment_config: {argument: deployment_config_name}
  aws_codedeploy_deployment_group:
    argument: deployment_group_name
    id: "{app_name}:{externalName}"

references:
  aws_codedeploy_deployment_group:
    app_name: aws_codedeploy_app
    ecs_service.cluster_name: aws_ecs_cluster
    ecs_service.service_name: aws_ecs_service
    load_balancer_info.elb_info.name: aws_elb
    load_balancer_info.target_group_pair_info.prod_traffic_route.listener_arns: aws_lb_listener.arn
    load_balancer_info.target_group_pair_info.target_group.name: aws_lb_target_group.name
    trigger_configuration.trigger_target_arn: aws_sns_topic.arn
