group: elastictranscoder

kinds:
  aws_elastictranscoder_*: "*"

versions:
  aws_elastictranscoder_pipeline: {cluster: v1beta2}
  aws_elastictranscoder_preset: {cluster: v1beta2}

references:
  aws_elastictranscoder_pipeline:
    content_config.bucket: aws_s3_bucket.id
    input_bucket: aws_s3_bucket.id
    role: aws_iam_role.arn
    thumbnail_config.bucket: aws_s3_bucket.id
