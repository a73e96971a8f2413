group: ecr

kinds:
  aws_ecr_*: "*"

versions:
  aws_ecr_replication_configuration: {cluster: v1beta2}
  aws_ecr_repository: {cluster: v1beta2}

externalNames:
  aws_ecr_account_setting:
    fromState: "{name}"
    unverified: true
  aws_ecr_pull_time_update_exclusion:
    fromState: "{principal_arn}"
    unverified: true
  aws_ecr_repository: {argument: name}

references:
  aws_ecr_lifecycle_policy:
    repository: aws_ecr_repository
  aws_ecr_pull_through_cache_rule:
    custom_role_arn: aws_iam_role.arn
  aws_ecr_repository:
    encryption_configuration.kms_key: aws_kms_key.arn
  aws_ecr_repository_creation_template:
    encryption_configuration.kms_key: aws_kms_key.arn
  aws_ecr_repository_policy:
    repository: aws_ecr_repository
