group: backup

kinds:
  aws_backup_*: "*"

versions:
  aws_backup_framework: {cluster: v1beta2}
  aws_backup_plan: {cluster: v1beta2}
  aws_backup_report_plan: {cluster: v1beta2}

externalNames:
  aws_backup_restore_testing_plan:
    fromState: "{name}"
    unverified: true
  aws_backup_restore_testing_selection:
    fromState: "{name}:{restore_testing_plan_name}"
    unverified: true
  aws_backup_vault: {argument: name}

references:
  aws_backup_plan:
    rule.target_vault_name: aws_backup_vault
  aws_backup_selection:
    not_resources: aws_db_instance.arn
    plan_id: aws_backup_plan
    resources: aws_db_instance.arn
  aws_backup_vault_lock_configuration:
    backup_vault_name: aws_backup_vault
  aws_backup_vault_notifications:
    backup_vault_name: aws_backup_vault
  aws_backup_vault_policy:
    backup_vault_name: aws_backup_vault
