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
    instance_#_console_url: "{instances.#.console_url}"
    instance_#_ip_address: "{instances.#.ip_address}"
    instance_#_endpoint_#: "{instances.#.endpoints.#}"
