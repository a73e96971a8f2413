group: kinesisanalyticsv2

kinds:
  aws_kinesisanalyticsv2_*: "*"

versions:
  aws_kinesisanalyticsv2_application: {cluster: v1beta2}

externalNames:
  aws_kinesisanalyticsv2_application:
    argument: name
    id: "arn:{provider.partition}:kinesisanalytics:{provider.region}:{provider.account_id}:application/{externalName}"
    wholeIdPrefix: "arn:"
  aws_kinesisanalyticsv2_application_snapshot:
    argument: snapshot_name
    id: "{application_name}/{externalName}"

references:
  aws_kinesisanalyticsv2_application:
    application_configuration.application_code_configuration.code_content.s3_content_location.bucket_arn: aws_s3_bucket.arn
    application_configuration.application_code_configuration.code_content.s3_content_location.file_key: aws_s3_object.key
    application_configuration.sql_application_configuration.input.kinesis_streams_input.resource_arn: aws_kinesis_stream.id
    application_configuration.sql_application_configuration.output.kinesis_firehose_output.resource_arn: aws_kinesis_firehose_delivery_stream.arn
    application_configuration.sql_application_configuration.output.lambda_output.resource_arn: aws_lambda_function.arn
    application_configuration.sql_application_configuration.reference_data_source.s3_reference_data_source.bucket_arn: aws_s3_bucket.arn
    application_configuration.vpc_configuration.security_group_ids: aws_security_group.id
    application_configuration.vpc_configuration.subnet_ids: aws_subnet.id
    cloudwatch_logging_options.log_stream_arn: aws_cloudwatch_log_stream.arn
    service_execution_role: aws_iam_role.arn
  aws_kinesisanalyticsv2_application_snapshot:
    application_name: aws_kinesisanalyticsv2_application
