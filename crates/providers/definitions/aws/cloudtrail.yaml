group: cloudtrail

kinds:
  aws_cloudtrail_*: "*"
  aws_cloudtrail: Trail

externalNames:
  aws_cloudtrail:
    argument: name
    id: "arn:{provider.partition}:cloudtrail:{provider.region}:{provider.account_id}:trail/{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_cloudtrail:
    cloud_watch_logs_role_arn: aws_iam_role.arn
    kms_key_id: aws_kms_key
    s3_bucket_name: aws_s3_bucket.id
  aws_cloudtrail_event_data_store:
    kms_key_id: aws_kms_key
