group: netapp

kinds:
  azurerm_netapp_*: "*"

versions:
  azurerm_netapp_account: {cluster: v1beta2}
  azurerm_netapp_snapshot_policy: {cluster: v1beta2}
  azurerm_netapp_volume: {cluster: v1beta2}

externalNames:
  azurerm_netapp_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.NetApp/netAppAccounts/{externalName}"
  azurerm_netapp_pool:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.NetApp/netAppAccounts/{account_name}/capacityPools/{externalName}"
  azurerm_netapp_snapshot:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.NetApp/netAppAccounts/{account_name}/capacityPools/{pool_name}/volumes/{volume_name}/snapshots/{externalName}"
  azurerm_netapp_snapshot_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.NetApp/netAppAccounts/{account_name}/snapshotPolicies/{externalName}"
  azurerm_netapp_volume:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.NetApp/netAppAccounts/{account_name}/capacityPools/{pool_name}/volumes/{externalName}"

references:
  azurerm_netapp_account:
    identity.identity_ids: azurerm_user_assigned_identity.id
  azurerm_netapp_pool:
    account_name: azurerm_netapp_account
  azurerm_netapp_snapshot:
    account_name: azurerm_netapp_account
    pool_name: azurerm_netapp_pool
    volume_name: azurerm_netapp_volume
  azurerm_netapp_snapshot_policy:
    account_name: azurerm_netapp_account
  azurerm_netapp_volume:
    account_name: azurerm_netapp_account
    create_from_snapshot_resource_id: azurerm_netapp_snapshot.id
    data_protection_replication.remote_volume_resource_id: azurerm_netapp_volume.id
    data_protection_snapshot_policy.snapshot_policy_id: azurerm_netapp_snapshot_policy.id
    pool_name: azurerm_netapp_pool

fields:
  azurerm_netapp_volume:
    rename:
      export_policy_rule.kerberos_5i_read_only_enabled: kerberos5IReadOnlyEnabled
      export_policy_rule.kerberos_5i_read_write_enabled: kerberos5IReadWriteEnabled
      export_policy_rule.kerberos_5p_read_only_enabled: kerberos5PReadOnlyEnabled
      export_policy_rule.kerberos_5p_read_write_enabled: kerberos5PReadWriteEnabled
