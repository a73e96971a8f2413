group: fsx

kinds:
  aws_fsx_*: "*"

versions:
  aws_fsx_data_repository_association: {cluster: v1beta2}
  aws_fsx_lustre_file_system: {cluster: v1beta2}
  aws_fsx_ontap_file_system: {cluster: v1beta2}
  aws_fsx_ontap_storage_virtual_machine: {cluster: v1beta2}
  aws_fsx_windows_file_system: {cluster: v1beta2}

externalNames:
  aws_fsx_s3_access_point_attachment:
    fromState: "{name}"
    unverified: true

references:
  aws_fsx_backup:
    file_system_id: aws_fsx_lustre_file_system.id
  aws_fsx_data_repository_association:
    file_system_id: aws_fsx_lustre_file_system.id
  aws_fsx_lustre_file_system:
    kms_key_id: aws_kms_key
  aws_fsx_ontap_file_system:
    kms_key_id: aws_kms_key
    preferred_subnet_id: aws_subnet.id
  aws_fsx_ontap_storage_virtual_machine:
    file_system_id: aws_fsx_ontap_file_system.id
  aws_fsx_windows_file_system:
    active_directory_id: aws_directory_service_directory.id
    self_managed_active_directory.domain_join_service_account_secret: aws_secretsmanager_secret.arn
