group: datasync

kinds:
  aws_datasync_*: "*"

versions:
  aws_datasync_location_s3: {cluster: v1beta2}
  aws_datasync_task: {cluster: v1beta2}

references:
  aws_datasync_location_s3:
    s3_bucket_arn: aws_s3_bucket.arn
    s3_config.bucket_access_role_arn: aws_iam_role.arn
  aws_datasync_task:
    cloudwatch_log_group_arn: aws_cloudwatch_log_group.arn
    destination_location_arn: aws_datasync_location_s3
    source_location_arn: aws_datasync_location_s3
