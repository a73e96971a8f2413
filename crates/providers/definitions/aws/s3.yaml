group: s3

kinds:
  aws_s3_*: "*"

versions:
  aws_s3_bucket: {cluster: v1beta2}
  aws_s3_bucket_acl: {cluster: v1beta2}
  aws_s3_bucket_analytics_configuration: {cluster: v1beta2}
  aws_s3_bucket_intelligent_tiering_configuration: {cluster: v1beta2}
  aws_s3_bucket_inventory: {cluster: v1beta2}
  aws_s3_bucket_lifecycle_configuration: {cluster: v1beta2}
  aws_s3_bucket_logging: {cluster: v1beta2}
  aws_s3_bucket_metric: {cluster: v1beta2}
  aws_s3_bucket_object_lock_configuration: {cluster: v1beta2}
  aws_s3_bucket_ownership_controls: {cluster: v1beta2}
  aws_s3_bucket_replication_configuration: {cluster: v1beta2}
  aws_s3_bucket_server_side_encryption_configuration: {cluster: v1beta2}
  aws_s3_bucket_versioning: {cluster: v1beta2}
  aws_s3_bucket_website_configuration: {cluster: v1beta2}
  aws_s3_object: {cluster: v1beta2}

externalNames:
  aws_s3_bucket: {argument: bucket}
  aws_s3_bucket_abac: {fromState: "{bucket}"}
  aws_s3_bucket_lifecycle_configuration: {fromState: "{bucket}"}
  aws_s3_bucket_metadata_configuration:
    fromState: "{bucket}"
    unverified: true
  aws_s3_directory_bucket: {argument: bucket}

references:
  aws_s3_bucket_abac:
    bucket: aws_s3_bucket
  aws_s3_bucket_accelerate_configuration:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_acl:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_analytics_configuration:
    bucket: aws_s3_bucket.id
    storage_class_analysis.data_export.destination.s3_bucket_destination.bucket_arn: aws_s3_bucket.arn
  aws_s3_bucket_cors_configuration:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_intelligent_tiering_configuration:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_inventory:
    bucket: aws_s3_bucket.id
    destination.bucket.bucket_arn: aws_s3_bucket.arn
  aws_s3_bucket_lifecycle_configuration:
    bucket: aws_s3_bucket
  aws_s3_bucket_logging:
    bucket: aws_s3_bucket
    target_bucket: aws_s3_bucket
  aws_s3_bucket_metric:
    bucket: aws_s3_bucket.id
    filter.access_point: aws_s3_access_point.arn
  aws_s3_bucket_notification:
    bucket: aws_s3_bucket.id
    queue.queue_arn: aws_sqs_queue.arn
    topic.topic_arn: aws_sns_topic.arn
  aws_s3_bucket_object:
    bucket: aws_s3_bucket.id
    kms_key_id: aws_kms_key
  aws_s3_bucket_object_lock_configuration:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_ownership_controls:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_policy:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_public_access_block:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_replication_configuration:
    bucket: aws_s3_bucket.id
    role: aws_iam_role.arn
    rule.destination.bucket: aws_s3_bucket.arn
    rule.destination.encryption_configuration.replica_kms_key_id: aws_kms_key
  aws_s3_bucket_request_payment_configuration:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_server_side_encryption_configuration:
    bucket: aws_s3_bucket.id
    rule.apply_server_side_encryption_by_default.kms_master_key_id: aws_kms_key.arn
  aws_s3_bucket_versioning:
    bucket: aws_s3_bucket.id
  aws_s3_bucket_website_configuration:
    bucket: aws_s3_bucket.id
  aws_s3_object:
    bucket: aws_s3_bucket.id
    kms_key_id: aws_kms_key

fields:
  aws_s3_bucket:
    omit:
      - acceleration_status
      - acl
      - policy
      - request_payer
      - cors_rule
      - grant
      - lifecycle_rule
      - logging
      - object_lock_configuration
      - replication_configuration
      - server_side_encryption_configuration
      - versioning
      - website
  aws_s3_bucket_abac:
    asObject: [abac_status]
  aws_s3_bucket_object:
    localAccess: [source]
  aws_s3_object:
    localAccess: [source]
    rename:
      checksum_crc32c: checksumCrc32C
      checksum_crc64nvme: checksumCrc64Nvme
  aws_s3_object_copy:
    rename:
      checksum_crc32c: checksumCrc32C
      checksum_crc64nvme: checksumCrc64Nvme

connection:
  aws_s3_bucket:
    id: "{id}"
    arn: "{arn}"
    region: "{region}"
