group: apprunner

kinds:
  aws_apprunner_*: "*"

versions:
  aws_apprunner_observability_configuration: {cluster: v1beta2}
  aws_apprunner_service: {cluster: v1beta2}

externalNames:
  aws_apprunner_connection: {argument: connection_name}

references:
  aws_apprunner_service:
    network_configuration.egress_configuration.vpc_connector_arn: aws_apprunner_vpc_connector.arn
    observability_configuration.observability_configuration_arn: aws_apprunner_observability_configuration.arn
    source_configuration.authentication_configuration.connection_arn: aws_apprunner_connection.arn
  aws_apprunner_vpc_connector:
    security_groups:
      to: aws_security_group
      ref: securityGroupRefs
      selector: securityGroupSelector
    subnets: {to: aws_subnet, ref: subnetRefs, selector: subnetSelector}
