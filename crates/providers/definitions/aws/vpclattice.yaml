group: vpclattice

kinds:
  aws_vpclattice_*: "*"

references:
  aws_vpclattice_access_log_subscription:
    resource_identifier: aws_vpclattice_service_network.id
  aws_vpclattice_auth_policy:
    resource_identifier: aws_vpclattice_service.arn
  aws_vpclattice_listener:
    default_action.forward.target_groups.target_group_identifier: aws_vpclattice_target_group.id
    service_identifier: aws_vpclattice_service.id
  aws_vpclattice_listener_rule:
    action.forward.target_groups.target_group_identifier: aws_vpclattice_target_group.id
    listener_identifier: aws_vpclattice_listener.listener_id
    service_identifier: aws_vpclattice_service.id
  aws_vpclattice_resource_configuration:
    resource_configuration_definition.arn_resource.arn: aws_rds_cluster_instance.arn
    resource_gateway_identifier: aws_vpclattice_resource_gateway.id
  aws_vpclattice_resource_policy:
    resource_arn: aws_vpclattice_service_network.arn
  aws_vpclattice_service_network_resource_association:
    resource_configuration_identifier: aws_vpclattice_resource_configuration.id
    service_network_identifier: aws_vpclattice_service_network.id
  aws_vpclattice_service_network_service_association:
    service_identifier: aws_vpclattice_service.id
    service_network_identifier: aws_vpclattice_service_network.id
  aws_vpclattice_service_network_vpc_association:
    service_network_identifier: aws_vpclattice_service_network.id
    vpc_identifier: aws_vpc.id
  aws_vpclattice_target_group:
    config.vpc_identifier: aws_vpc.id
  aws_vpclattice_target_group_attachment:
    target_group_identifier: aws_vpclattice_target_group.id
