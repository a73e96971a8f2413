group: datashare

kinds:
  azurerm_data_share_*: "*"
  azurerm_data_share: DataShare

versions:
  azurerm_data_share: {cluster: v1beta2}
  azurerm_data_share_account: {cluster: v1beta2}
  azurerm_data_share_dataset_blob_storage: {cluster: v1beta2}

externalNames:
  azurerm_data_share:
    argument: name
    id: "{account_id}/shares/{externalName}"
  azurerm_data_share_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataShare/accounts/{externalName}"
  azurerm_data_share_dataset_blob_storage:
    argument: name
    id: "{data_share_id}/dataSets/{externalName}"
  azurerm_data_share_dataset_data_lake_gen2:
    argument: name
    id: "{share_id}/dataSets/{externalName}"
  azurerm_data_share_dataset_kusto_cluster:
    argument: name
    id: "{share_id}/dataSets/{externalName}"
  azurerm_data_share_dataset_kusto_database:
    argument: name
    id: "{share_id}/dataSets/{externalName}"

references:
  azurerm_data_share:
    account_id: azurerm_data_share_account.id
  azurerm_data_share_dataset_blob_storage:
    container_name: azurerm_storage_container
    data_share_id: azurerm_data_share.id
    storage_account.name: azurerm_storage_account
    storage_account.resource_group_name: azurerm_resource_group
  azurerm_data_share_dataset_data_lake_gen2:
    file_system_name: azurerm_storage_data_lake_gen2_filesystem
    share_id: azurerm_data_share.id
  azurerm_data_share_dataset_kusto_cluster:
    kusto_cluster_id: azurerm_kusto_cluster.id
    share_id: azurerm_data_share.id
  azurerm_data_share_dataset_kusto_database:
    kusto_database_id: azurerm_kusto_database.id
    share_id: azurerm_data_share.id
