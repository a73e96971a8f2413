group: mwaa

kinds:
  aws_mwaa_environment: Environment

externalNames:
  aws_mwaa_environment: {argument: name}

references:
  aws_mwaa_environment:
    kms_key: aws_kms_key
    network_configuration.security_group_ids: aws_security_group
    network_configuration.subnet_ids: aws_subnet
    source_bucket_arn: aws_s3_bucket.arn
