group: secretsmanager

kinds:
  aws_secretsmanager_*: "*"

versions:
  aws_secretsmanager_secret_rotation: {cluster: v1beta2}

references:
  aws_secretsmanager_secret:
    kms_key_id: aws_kms_key
  aws_secretsmanager_secret_policy:
    secret_arn: aws_secretsmanager_secret.arn
  aws_secretsmanager_secret_rotation:
    rotation_lambda_arn: aws_lambda_function.arn
    secret_id: aws_secretsmanager_secret.id
  aws_secretsmanager_secret_version:
    secret_id: aws_secretsmanager_secret.id

fields:
  aws_secretsmanager_secret:
    omit: [name_prefix, policy]

diff:
  aws_secretsmanager_secret:
    hooks: [aws-secret-replicas]
