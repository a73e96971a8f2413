group: mq

kinds:
  aws_mq_*: "*"

versions:
  aws_mq_broker: {cluster: v1beta2}

references:
  aws_mq_broker:
    configuration.id: aws_mq_configuration.id
    data_replication_primary_broker_arn: aws_mq_broker.arn
    security_groups:
      to: aws_security_group
      ref: securityGroupRefs
      selector: securityGroupSelector

connection:
  aws_mq_broker:
    instance_0_console_url: "{instances.0.console_url}"
    instance_0_ip_address: "{instances.0.ip_address}"
    instance_0_endpoint_0: "{instances.0.endpoints.0}"
    instance_0_endpoint_1: "{instances.0.endpoints.1}"
    instance_0_endpoint_2: "{instances.0.endpoints.2}"
    instance_0_endpoint_3: "{instances.0.endpoints.3}"
    instance_0_endpoint_4: "{instances.0.endpoints.4}"
    instance_1_console_url: "{instances.1.console_url}"
    instance_1_ip_address: "{instances.1.ip_address}"
    instance_1_endpoint_0: "{instances.1.endpoints.0}"
    instance_1_endpoint_1: "{instances.1.endpoints.1}"
    instance_1_endpoint_2: "{instances.1.endpoints.2}"
    instance_1_endpoint_3: "{instances.1.endpoints.3}"
    instance_1_endpoint_4: "{instances.1.endpoints.4}"
