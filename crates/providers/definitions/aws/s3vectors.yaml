group: s3vectors

kinds:
  aws_s3vectors_*: "*"

plurals:
  aws_s3vectors_index: indices

externalNames:
  aws_s3vectors_index: {fromState: "{index_arn}"}
  aws_s3vectors_vector_bucket: {fromState: "{vector_bucket_arn}"}
  aws_s3vectors_vector_bucket_policy: {fromState: "{vector_bucket_arn}"}

references:
  aws_s3vectors_index:
    vector_bucket_name: aws_s3vectors_vector_bucket.vector_bucket_name
  aws_s3vectors_vector_bucket_policy:
    vector_bucket_arn: aws_s3vectors_vector_bucket.vector_bucket_arn

fields:
  aws_s3vectors_index:
    asObject: [encryption_configuration, metadata_configuration]
  aws_s3vectors_vector_bucket:
    asObject: [encryption_configuration]
