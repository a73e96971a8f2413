group: kinesisanalytics

kinds:
  aws_kinesis_analytics_application: Application

versions:
  aws_kinesis_analytics_application: {cluster: v1beta2}

externalNames:
  aws_kinesis_analytics_application:
    argument: name
    id: "arn:{provider.partition}:kinesisanalytics:{provider.region}:{provider.account_id}:application/{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_kinesis_analytics_application:
    cloudwatch_logging_options.log_stream_arn: aws_cloudwatch_log_stream.arn
    inputs.kinesis_stream.resource_arn: aws_kinesis_stream.id
    outputs.kinesis_firehose.resource_arn: aws_kinesis_firehose_delivery_stream.arn
