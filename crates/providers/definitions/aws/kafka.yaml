group: kafka

kinds:
  aws_msk_*: "*"

versions:
  aws_msk_cluster: {cluster: v1beta3}
  aws_msk_serverless_cluster: {cluster: v1beta2}

externalNames:
  aws_msk_cluster_policy: {id: "{cluster_arn}"}
  aws_msk_single_scram_secret_association: {id: "{cluster_arn},{secret_arn}"}
  aws_msk_topic:
    fromState: "{arn}"
    unverified: true

references:
  aws_msk_cluster:
    broker_node_group_info.client_subnets: aws_subnet
    broker_node_group_info.security_groups: aws_security_group
    configuration_info.arn: aws_msk_configuration.arn
    encryption_info.encryption_at_rest_kms_key_arn: aws_kms_key.arn
    logging_info.broker_logs.cloudwatch_logs.log_group: aws_cloudwatch_log_group
    logging_info.broker_logs.firehose.delivery_stream: aws_kinesis_firehose_delivery_stream.name
    logging_info.broker_logs.s3.bucket: aws_s3_bucket
  aws_msk_cluster_policy:
    cluster_arn: aws_msk_cluster.arn
  aws_msk_replicator:
    kafka_cluster.amazon_msk_cluster.msk_cluster_arn: aws_msk_cluster.arn
    kafka_cluster.vpc_config.security_groups_ids: aws_security_group.id
    kafka_cluster.vpc_config.subnet_ids: aws_subnet
    replication_info_list.source_kafka_cluster_arn: aws_msk_cluster.arn
    replication_info_list.target_kafka_cluster_arn: aws_msk_cluster.arn
    service_execution_role_arn: aws_iam_role.arn
  aws_msk_scram_secret_association:
    cluster_arn: aws_msk_cluster.arn
    secret_arn_list:
      to: aws_secretsmanager_secret
      ref: secretArnRefs
      selector: secretArnSelector
  aws_msk_single_scram_secret_association:
    cluster_arn: aws_msk_cluster.arn
    secret_arn: aws_secretsmanager_secret.arn
  aws_msk_vpc_connection:
    client_subnets: aws_subnet
    security_groups: aws_security_group
    target_cluster_arn: aws_msk_cluster.arn
