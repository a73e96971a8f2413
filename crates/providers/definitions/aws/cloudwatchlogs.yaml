group: cloudwatchlogs

kinds:
  aws_cloudwatch_log_*: "*"
  aws_cloudwatch_query_definition: Definition

versions:
  aws_cloudwatch_log_metric_filter: {cluster: v1beta2}

externalNames:
  aws_cloudwatch_log_account_policy: {argument: policy_name}
  aws_cloudwatch_log_anomaly_detector:
    fromState: "{arn}"
    unverified: true
  aws_cloudwatch_log_delivery_destination:
    fromState: "{name}"
    unverified: true
  aws_cloudwatch_log_delivery_destination_policy:
    fromState: "{delivery_destination_name}"
    unverified: true
  aws_cloudwatch_log_delivery_source:
    fromState: "{name}"
    unverified: true
  aws_cloudwatch_log_destination: {argument: name}
  aws_cloudwatch_log_destination_policy: {argument: destination_name}
  aws_cloudwatch_log_group: {argument: name}
  aws_cloudwatch_log_index_policy:
    fromState: "{log_group_name}"
    unverified: true
  aws_cloudwatch_log_metric_filter: {argument: name}
  aws_cloudwatch_log_resource_policy: {argument: policy_name}
  aws_cloudwatch_log_transformer:
    fromState: "{log_group_arn}"
    unverified: true

references:
  aws_cloudwatch_log_destination:
    target_arn: aws_kinesis_stream.id
  aws_cloudwatch_log_metric_filter:
    log_group_name: aws_cloudwatch_log_group
  aws_cloudwatch_log_stream:
    log_group_name: aws_cloudwatch_log_group
  aws_cloudwatch_log_subscription_filter:
    destination_arn: aws_kinesis_stream.id
