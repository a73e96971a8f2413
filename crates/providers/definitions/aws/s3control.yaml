group: s3control

kinds:
  aws_s3control_*: "*"
  aws_s3_access_point: AccessPoint
  aws_s3_account_public_access_block: AccountPublicAccessBlock

versions:
  aws_s3_access_point: {cluster: v1beta2}
  aws_s3control_multi_region_access_point: {cluster: v1beta2}
  aws_s3control_multi_region_access_point_policy: {cluster: v1beta2}
  aws_s3control_object_lambda_access_point: {cluster: v1beta2}
  aws_s3control_storage_lens_configuration: {cluster: v1beta2}

externalNames:
  aws_s3control_directory_bucket_access_point_scope:
    fromState: "{account_id},{name}"
    unverified: true

references:
  aws_s3_access_point:
    bucket: aws_s3_bucket.id
    vpc_configuration.vpc_id: aws_vpc.id
  aws_s3control_access_point_policy:
    access_point_arn: aws_s3_access_point.arn
  aws_s3control_multi_region_access_point:
    details.region.bucket: aws_s3_bucket.id
  aws_s3control_object_lambda_access_point:
    configuration.supporting_access_point: aws_s3_access_point.arn
    configuration.transformation_configuration.content_transformation.aws_lambda.function_arn: aws_lambda_function.arn
  aws_s3control_object_lambda_access_point_policy:
    name: aws_s3control_object_lambda_access_point.name
  aws_s3control_storage_lens_configuration:
    storage_lens_configuration.data_export.s3_bucket_destination.arn: aws_s3_bucket.arn
    storage_lens_configuration.exclude.buckets: aws_s3_bucket.arn
