group: recoveryservices

kinds:
  azurerm_backup_*: Backup*
  azurerm_recovery_services_*: "*"
  azurerm_site_*: Site*

versions:
  azurerm_backup_policy_file_share: {cluster: v1beta2}
  azurerm_backup_policy_vm: {cluster: v1beta2}
  azurerm_backup_policy_vm_workload: {cluster: v1beta2}
  azurerm_recovery_services_vault: {cluster: v1beta2}
  azurerm_site_recovery_protection_container_mapping: {cluster: v1beta2}

externalNames:
  azurerm_backup_policy_file_share:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.RecoveryServices/vaults/{recovery_vault_name}/backupPolicies/{externalName}"
  azurerm_backup_policy_vm:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.RecoveryServices/vaults/{recovery_vault_name}/backupPolicies/{externalName}"
  azurerm_backup_policy_vm_workload:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.RecoveryServices/vaults/{recovery_vault_name}/backupPolicies/{externalName}"
  azurerm_recovery_services_vault:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.RecoveryServices/vaults/{externalName}"
  azurerm_site_recovery_fabric:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.RecoveryServices/vaults/{recovery_vault_name}/replicationFabrics/{externalName}"
  azurerm_site_recovery_protection_container:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.RecoveryServices/vaults/{recovery_vault_name}/replicationFabrics/{recovery_fabric_name}/replicationProtectionContainers/{externalName}"
  azurerm_site_recovery_protection_container_mapping:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.RecoveryServices/vaults/{recovery_vault_name}/replicationFabrics/{recovery_fabric_name}/replicationProtectionContainers/{recovery_source_protection_container_name}/replicationProtectionContainerMappings/{externalName}"
  azurerm_site_recovery_replication_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.RecoveryServices/vaults/{recovery_vault_name}/replicationPolicies/{externalName}"

references:
  azurerm_backup_container_storage_account:
    recovery_vault_name: azurerm_recovery_services_vault
  azurerm_backup_policy_file_share:
    recovery_vault_name: azurerm_recovery_services_vault
  azurerm_backup_policy_vm:
    recovery_vault_name: azurerm_recovery_services_vault
  azurerm_backup_policy_vm_workload:
    recovery_vault_name: azurerm_recovery_services_vault
  azurerm_backup_protected_file_share:
    backup_policy_id: azurerm_backup_policy_file_share.id
    recovery_vault_name: azurerm_recovery_services_vault
    source_file_share_name: azurerm_storage_share
    source_storage_account_id: azurerm_backup_container_storage_account.storage_account_id
  azurerm_backup_protected_vm:
    backup_policy_id: azurerm_backup_policy_vm.id
    recovery_vault_name: azurerm_recovery_services_vault
  azurerm_site_recovery_fabric:
    recovery_vault_name: azurerm_recovery_services_vault
  azurerm_site_recovery_network_mapping:
    recovery_vault_name: azurerm_recovery_services_vault
    source_network_id: azurerm_virtual_network.id
    target_network_id: azurerm_virtual_network.id
  azurerm_site_recovery_protection_container:
    recovery_fabric_name: azurerm_site_recovery_fabric
    recovery_vault_name: azurerm_recovery_services_vault
  azurerm_site_recovery_protection_container_mapping:
    recovery_fabric_name: azurerm_site_recovery_fabric
    recovery_replication_policy_id: azurerm_site_recovery_replication_policy.id
    recovery_source_protection_container_name: azurerm_site_recovery_protection_container
    recovery_target_protection_container_id: azurerm_site_recovery_protection_container.id
    recovery_vault_name: azurerm_recovery_services_vault
  azurerm_site_recovery_replication_policy:
    recovery_vault_name: azurerm_recovery_services_vault
