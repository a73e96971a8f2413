group: storage

kinds:
  azurerm_storage_*: "*"

versions:
  azurerm_storage_account: {cluster: v1beta2}
  azurerm_storage_account_local_user: {cluster: v1beta2}
  azurerm_storage_blob_inventory_policy: {cluster: v1beta2}
  azurerm_storage_management_policy: {cluster: v1beta2}

externalNames:
  azurerm_storage_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Storage/storageAccounts/{externalName}"
  azurerm_storage_account_local_user:
    argument: name
    id: "{storage_account_id}/localUsers/{externalName}"
  azurerm_storage_blob:
    argument: name
    id: "https://{storage_account_name}.blob.core.windows.net/{storage_container_name}/{externalName}"
  azurerm_storage_container:
    argument: name
    id: "{storage_account_id}/blobServices/default/containers/{externalName} || https://{storage_account_name}.blob.core.windows.net/{externalName}"
  azurerm_storage_container_immutability_policy:
    id: "{storage_container_resource_manager_id}/immutabilityPolicies/default"
  azurerm_storage_data_lake_gen2_filesystem:
    argument: name
    id: "https://{storage_account_id[-1]}.dfs.core.windows.net/{externalName}"
  azurerm_storage_encryption_scope:
    argument: name
    id: "{storage_account_id}/encryptionScopes/{externalName}"
  azurerm_storage_management_policy: {id: "{storage_account_id}/managementPolicies/default"}
  azurerm_storage_queue:
    argument: name
    id: "{storage_account_id}/queueServices/default/queues/{externalName} || https://{storage_account_name}.queue.core.windows.net/{externalName}"
  azurerm_storage_share:
    argument: name
    id: "{storage_account_id}/fileServices/default/shares/{externalName} || https://{storage_account_name}.file.core.windows.net/{externalName}"

references:
  azurerm_storage_account:
    network_rules.virtual_network_subnet_ids: azurerm_subnet.id
  azurerm_storage_account_local_user:
    permission_scope.resource_name: azurerm_storage_container
  azurerm_storage_account_network_rules:
    virtual_network_subnet_ids: azurerm_subnet.id
  azurerm_storage_blob:
    storage_account_name: azurerm_storage_account
    storage_container_name: azurerm_storage_container
  azurerm_storage_blob_inventory_policy:
    rules.storage_container_name: azurerm_storage_container
  azurerm_storage_container:
    storage_account_name: azurerm_storage_account
  azurerm_storage_container_immutability_policy:
    storage_container_resource_manager_id: azurerm_storage_container.id
  azurerm_storage_data_lake_gen2_path:
    filesystem_name: azurerm_storage_data_lake_gen2_filesystem
  azurerm_storage_object_replication:
    destination_storage_account_id: azurerm_storage_account.id
    rules.destination_container_name: azurerm_storage_container
    rules.source_container_name: azurerm_storage_container
    source_storage_account_id: azurerm_storage_account.id
  azurerm_storage_queue:
    storage_account_name: azurerm_storage_account
  azurerm_storage_share_directory:
    storage_share_id: azurerm_storage_share.id
    storage_share_url: azurerm_storage_share.url
  azurerm_storage_table:
    storage_account_name: azurerm_storage_account
  azurerm_storage_table_entity:
    storage_table_id: azurerm_storage_table.id

fields:
  azurerm_storage_blob:
    localAccess: [source]
  azurerm_storage_share_file:
    localAccess: [source]
