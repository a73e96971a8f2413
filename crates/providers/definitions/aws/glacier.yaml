group: glacier

kinds:
  aws_glacier_*: "*"

versions:
  aws_glacier_vault: {cluster: v1beta2}

externalNames:
  aws_glacier_vault: {argument: name}

references:
  aws_glacier_vault:
    notification.sns_topic: aws_sns_topic.arn
  aws_glacier_vault_lock:
    vault_name: aws_glacier_vault
