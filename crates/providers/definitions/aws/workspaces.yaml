group: workspaces

kinds:
  aws_workspaces_*: "*"

versions:
  aws_workspaces_directory: {cluster: v1beta2}

references:
  aws_workspaces_directory:
    active_directory_config.service_account_secret_arn: aws_secretsmanager_secret.arn
    directory_id: aws_directory_service_directory.id
    ip_group_ids: aws_workspaces_ip_group.id
    workspace_creation_properties.custom_security_group_id: aws_security_group.id
