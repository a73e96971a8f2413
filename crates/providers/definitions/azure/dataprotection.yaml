group: dataprotection

kinds:
  azurerm_data_protection_*: "*"

versions:
  azurerm_data_protection_backup_policy_disk: {cluster: v1beta2}
  azurerm_data_protection_backup_policy_postgresql: {cluster: v1beta2}
  azurerm_data_protection_backup_vault: {cluster: v1beta2}

externalNames:
  azurerm_data_protection_backup_instance_blob_storage:
    argument: name
    id: "{vault_id}/backupInstances/{externalName}"
  azurerm_data_protection_backup_instance_disk:
    argument: name
    id: "{vault_id}/backupInstances/{externalName}"
  azurerm_data_protection_backup_instance_kubernetes_cluster:
    argument: name
    id: "{vault_id}/backupInstances/{externalName}"
  azurerm_data_protection_backup_instance_postgresql:
    argument: name
    id: "{vault_id}/backupInstances/{externalName}"
  azurerm_data_protection_backup_instance_postgresql_flexible_server:
    argument: name
    id: "{vault_id}/backupInstances/{externalName}"
  azurerm_data_protection_backup_policy_blob_storage:
    argument: name
    id: "{vault_id}/backupPolicies/{externalName}"
  azurerm_data_protection_backup_policy_disk:
    argument: name
    id: "{vault_id}/backupPolicies/{externalName}"
  azurerm_data_protection_backup_policy_kubernetes_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataProtection/backupVaults/{vault_name}/backupPolicies/{externalName}"
  azurerm_data_protection_backup_policy_postgresql:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataProtection/backupVaults/{vault_name}/backupPolicies/{externalName}"
  azurerm_data_protection_backup_policy_postgresql_flexible_server:
    argument: name
    id: "{vault_id}/backupPolicies/{externalName}"
  azurerm_data_protection_backup_vault:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataProtection/backupVaults/{externalName}"
  azurerm_data_protection_resource_guard:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataProtection/resourceGuards/{externalName}"

references:
  azurerm_data_protection_backup_instance_blob_storage:
    backup_policy_id: azurerm_data_protection_backup_policy_blob_storage.id
    vault_id: azurerm_data_protection_backup_vault.id
  azurerm_data_protection_backup_instance_disk:
    backup_policy_id: azurerm_data_protection_backup_policy_disk.id
    disk_id: azurerm_managed_disk.id
    snapshot_resource_group_name: azurerm_resource_group
    vault_id: azurerm_data_protection_backup_vault.id
  azurerm_data_protection_backup_instance_kubernetes_cluster:
    backup_policy_id: azurerm_data_protection_backup_policy_kubernetes_cluster.id
    kubernetes_cluster_id: azurerm_kubernetes_cluster.id
    snapshot_resource_group_name: azurerm_resource_group
    vault_id: azurerm_data_protection_backup_vault.id
  azurerm_data_protection_backup_instance_postgresql:
    backup_policy_id: azurerm_data_protection_backup_policy_postgresql.id
    database_credential_key_vault_secret_id: azurerm_key_vault_secret.versionless_id
    database_id: azurerm_postgresql_database.id
    vault_id: azurerm_data_protection_backup_vault.id
  azurerm_data_protection_backup_instance_postgresql_flexible_server:
    backup_policy_id: azurerm_data_protection_backup_policy_postgresql_flexible_server.id
    server_id: azurerm_postgresql_flexible_server.id
    vault_id: azurerm_data_protection_backup_vault.id
  azurerm_data_protection_backup_policy_blob_storage:
    vault_id: azurerm_data_protection_backup_vault.id
  azurerm_data_protection_backup_policy_disk:
    vault_id: azurerm_data_protection_backup_vault.id
  azurerm_data_protection_backup_policy_kubernetes_cluster:
    vault_name: azurerm_data_protection_backup_vault
  azurerm_data_protection_backup_policy_postgresql:
    vault_name: azurerm_data_protection_backup_vault
  azurerm_data_protection_backup_policy_postgresql_flexible_server:
    vault_id: azurerm_data_protection_backup_vault.id
