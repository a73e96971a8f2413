group: kendra

kinds:
  aws_kendra_*: "*"

plurals:
  aws_kendra_index: indices

versions:
  aws_kendra_data_source: {cluster: v1beta2}
  aws_kendra_experience: {cluster: v1beta2}
  aws_kendra_index: {cluster: v1beta2}
  aws_kendra_query_suggestions_block_list: {cluster: v1beta2}
  aws_kendra_thesaurus: {cluster: v1beta2}

references:
  aws_kendra_data_source:
    configuration.s3_configuration.bucket_name: aws_s3_bucket.id
    configuration.web_crawler_configuration.authentication_configuration.basic_authentication.credentials: aws_secretsmanager_secret.arn
    configuration.web_crawler_configuration.proxy_configuration.credentials: aws_secretsmanager_secret.arn
    index_id: aws_kendra_index.id
  aws_kendra_experience:
    index_id: aws_kendra_index.id
  aws_kendra_query_suggestions_block_list:
    index_id: aws_kendra_index.id
    source_s3_path.bucket: aws_s3_bucket.id
  aws_kendra_thesaurus:
    index_id: aws_kendra_index.id
    source_s3_path.bucket: aws_s3_bucket.id
    source_s3_path.key: aws_s3_object.key
