group: cloudwatch

kinds:
  aws_cloudwatch_*: "*"

versions:
  aws_cloudwatch_composite_alarm: {cluster: v1beta2}
  aws_cloudwatch_metric_alarm: {cluster: v1beta2}

externalNames:
  aws_cloudwatch_alarm_mute_rule:
    fromState: "{arn}"
    unverified: true
  aws_cloudwatch_composite_alarm: {argument: alarm_name}
  aws_cloudwatch_contributor_insight_rule:
    fromState: "{rule_name}"
    unverified: true
  aws_cloudwatch_contributor_managed_insight_rule:
    fromState: "{arn}"
    unverified: true
  aws_cloudwatch_dashboard: {argument: dashboard_name}
  aws_cloudwatch_metric_alarm: {argument: alarm_name}

references:
  aws_cloudwatch_composite_alarm:
    alarm_actions: aws_sns_topic.arn
    ok_actions: aws_sns_topic.arn
  aws_cloudwatch_metric_alarm:
    alarm_actions: aws_autoscaling_policy.arn
    ok_actions: aws_sns_topic.arn
  aws_cloudwatch_metric_stream:
    firehose_arn: aws_kinesis_firehose_delivery_stream.arn

fields:
  aws_cloudwatch_metric_stream:
    omit: [name_prefix]
