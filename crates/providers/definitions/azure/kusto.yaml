group: kusto

kinds:
  azurerm_kusto_*: "*"

versions:
  azurerm_kusto_attached_database_configuration: {cluster: v1beta2}
  azurerm_kusto_cluster: {cluster: v1beta2}

externalNames:
  azurerm_kusto_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Kusto/clusters/{externalName}"
  azurerm_kusto_cluster_managed_private_endpoint:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Kusto/clusters/{cluster_name}/managedPrivateEndpoints/{externalName}"
  azurerm_kusto_cluster_principal_assignment:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Kusto/clusters/{cluster_name}/principalAssignments/{externalName}"
  azurerm_kusto_database:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Kusto/clusters/{cluster_name}/databases/{externalName}"
  azurerm_kusto_database_principal_assignment:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Kusto/clusters/{cluster_name}/databases/{database_name}/principalAssignments/{externalName}"
  azurerm_kusto_eventgrid_data_connection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Kusto/clusters/{cluster_name}/databases/{database_name}/dataConnections/{externalName}"
  azurerm_kusto_eventhub_data_connection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Kusto/clusters/{cluster_name}/databases/{database_name}/dataConnections/{externalName}"

references:
  azurerm_kusto_attached_database_configuration:
    cluster_id: azurerm_kusto_cluster.id
    cluster_name: azurerm_kusto_cluster
    cluster_resource_id: azurerm_kusto_cluster.id
    database_name: azurerm_kusto_database
  azurerm_kusto_cluster_managed_private_endpoint:
    cluster_name: azurerm_kusto_cluster
    private_link_resource_id: azurerm_storage_account.id
    private_link_resource_region: azurerm_storage_account.location
  azurerm_kusto_cluster_principal_assignment:
    cluster_name: azurerm_kusto_cluster
  azurerm_kusto_database:
    cluster_name: azurerm_kusto_cluster
  azurerm_kusto_database_principal_assignment:
    cluster_name: azurerm_kusto_cluster
    database_name: azurerm_kusto_database
  azurerm_kusto_eventgrid_data_connection:
    cluster_name: azurerm_kusto_cluster
    database_name: azurerm_kusto_database
    eventhub_consumer_group_name: azurerm_eventhub_consumer_group
    eventhub_id: azurerm_eventhub.id
  azurerm_kusto_eventhub_data_connection:
    cluster_name: azurerm_kusto_cluster
    consumer_group: azurerm_eventhub_consumer_group
    database_name: azurerm_kusto_database
    eventhub_id: azurerm_eventhub.id
  azurerm_kusto_iothub_data_connection:
    cluster_name: azurerm_kusto_cluster
    consumer_group: azurerm_iothub_consumer_group
    database_name: azurerm_kusto_database
    iothub_id: azurerm_iothub.id
    shared_access_policy_name: azurerm_iothub_shared_access_policy
