group: firehose

kinds:
  aws_kinesis_firehose_delivery_stream: DeliveryStream

versions:
  aws_kinesis_firehose_delivery_stream: {cluster: v1beta2}

references:
  aws_kinesis_firehose_delivery_stream:
    elasticsearch_configuration.domain_arn: aws_elasticsearch_domain.arn
    elasticsearch_configuration.s3_configuration.bucket_arn: aws_s3_bucket.arn
    elasticsearch_configuration.vpc_config.security_group_ids: aws_security_group.id
    elasticsearch_configuration.vpc_config.subnet_ids: aws_subnet.id
    extended_s3_configuration.bucket_arn: aws_s3_bucket.arn
    extended_s3_configuration.data_format_conversion_configuration.schema_configuration.table_name: aws_glue_catalog_table
    http_endpoint_configuration.s3_configuration.bucket_arn: aws_s3_bucket.arn
    iceberg_configuration.destination_table_configuration.database_name: aws_glue_catalog_database
    iceberg_configuration.destination_table_configuration.table_name: aws_glue_catalog_table
    iceberg_configuration.s3_configuration.bucket_arn: aws_s3_bucket.arn
    opensearch_configuration.domain_arn: aws_opensearch_domain.arn
    opensearch_configuration.s3_configuration.bucket_arn: aws_s3_bucket.arn
    opensearch_configuration.vpc_config.security_group_ids: aws_security_group.id
    opensearch_configuration.vpc_config.subnet_ids: aws_subnet.id
    opensearchserverless_configuration.collection_endpoint: aws_opensearchserverless_collection.collection_endpoint
    opensearchserverless_configuration.s3_configuration.bucket_arn: aws_s3_bucket.arn
    redshift_configuration.s3_backup_configuration.bucket_arn: aws_s3_bucket.arn
    redshift_configuration.s3_configuration.bucket_arn: aws_s3_bucket.arn
    snowflake_configuration.s3_configuration.bucket_arn: aws_s3_bucket.arn
    splunk_configuration.s3_configuration.bucket_arn: aws_s3_bucket.arn

fields:
  aws_kinesis_firehose_delivery_stream:
    omit: [arn]
    secret: [splunk_configuration.hec_token]
