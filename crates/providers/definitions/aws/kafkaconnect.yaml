group: kafkaconnect

kinds:
  aws_mskconnect_*: "*"

versions:
  aws_mskconnect_connector: {cluster: v1beta2}
  aws_mskconnect_custom_plugin: {cluster: v1beta2}

externalNames:
  aws_mskconnect_connector:
    id: "arn:{provider.partition}:kafkaconnect:{provider.region}:{provider.account_id}:connector/{name}/{externalName}"
    wholeIdPrefix: "arn:"
  aws_mskconnect_custom_plugin:
    id: "arn:{provider.partition}:kafkaconnect:{provider.region}:{provider.account_id}:custom-plugin/{name}/{externalName}"
    wholeIdPrefix: "arn:"
  aws_mskconnect_worker_configuration:
    id: "arn:{provider.partition}:kafkaconnect:{provider.region}:{provider.account_id}:worker-configuration/{name}/{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_mskconnect_connector:
    kafka_cluster.apache_kafka_cluster.vpc.security_groups:
      to: aws_security_group
      ref: securityGroupRefs
      selector: securityGroupSelector
    kafka_cluster.apache_kafka_cluster.vpc.subnets:
      to: aws_subnet
      ref: subnetRefs
      selector: subnetSelector
    log_delivery.worker_log_delivery.cloudwatch_logs.log_group: aws_cloudwatch_log_group
    log_delivery.worker_log_delivery.firehose.delivery_stream: aws_kinesis_firehose_delivery_stream.name
    log_delivery.worker_log_delivery.s3.bucket: aws_s3_bucket
    plugin.custom_plugin.arn: aws_mskconnect_custom_plugin.arn
    service_execution_role_arn: aws_iam_role.arn
    worker_configuration.arn: aws_mskconnect_worker_configuration.arn
  aws_mskconnect_custom_plugin:
    location.s3.bucket_arn: aws_s3_bucket.arn
    location.s3.file_key: aws_s3_object.key

lifecycle:
  aws_mskconnect_connector: {timeouts: {create: 30m}}
