group: servicediscovery

kinds:
  aws_service_discovery_*: "*"

versions:
  aws_service_discovery_service: {cluster: v1beta2}

references:
  aws_service_discovery_private_dns_namespace:
    vpc: aws_vpc
  aws_service_discovery_service:
    dns_config.namespace_id: aws_service_discovery_private_dns_namespace.id
