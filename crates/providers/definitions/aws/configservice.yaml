group: configservice

kinds:
  aws_config_*: "*"
  aws_config_configuration_recorder_status: AWSConfigurationRecorderStatus

versions:
  aws_config_config_rule: {cluster: v1beta2}
  aws_config_configuration_aggregator: {cluster: v1beta2}
  aws_config_configuration_recorder: {cluster: v1beta2}
  aws_config_delivery_channel: {cluster: v1beta2}
  aws_config_remediation_configuration: {cluster: v1beta2}

externalNames:
  aws_config_config_rule: {argument: name}
  aws_config_configuration_aggregator: {argument: name}
  aws_config_configuration_recorder: {argument: name}
  aws_config_configuration_recorder_status: {argument: name}
  aws_config_conformance_pack: {argument: name}
  aws_config_delivery_channel: {argument: name}
  aws_config_remediation_configuration: {argument: config_rule_name}

references:
  aws_config_config_rule:
    source.source_identifier: aws_lambda_function.arn
  aws_config_delivery_channel:
    s3_bucket_name: aws_s3_bucket
