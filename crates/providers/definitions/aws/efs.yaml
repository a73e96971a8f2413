group: efs

kinds:
  aws_efs_*: "*"

versions:
  aws_efs_access_point: {cluster: v1beta2}
  aws_efs_backup_policy: {cluster: v1beta2}
  aws_efs_file_system: {cluster: v1beta2}
  aws_efs_replication_configuration: {cluster: v1beta2}

references:
  aws_efs_access_point:
    file_system_id: aws_efs_file_system
  aws_efs_backup_policy:
    file_system_id: aws_efs_file_system
  aws_efs_file_system_policy:
    file_system_id: aws_efs_file_system
  aws_efs_mount_target:
    file_system_id: aws_efs_file_system
    security_groups: aws_security_group
  aws_efs_replication_configuration:
    source_file_system_id: aws_efs_file_system.id
