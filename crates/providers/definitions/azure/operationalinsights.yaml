group: operationalinsights

kinds:
  azurerm_log_*: Log*
  azurerm_log_analytics_workspace: Workspace

versions:
  azurerm_log_analytics_workspace: {cluster: v1beta2}

externalNames:
  azurerm_log_analytics_data_export_rule:
    argument: name
    id: "{workspace_resource_id}/dataExports/{externalName}"
  azurerm_log_analytics_datasource_windows_event:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/{workspace_name}/dataSources/{externalName}"
  azurerm_log_analytics_datasource_windows_performance_counter:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/{workspace_name}/dataSources/{externalName}"
  azurerm_log_analytics_linked_service: {id: "{workspace_id}/linkedServices/{externalName}"}
  azurerm_log_analytics_query_pack:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationalInsights/queryPacks/{externalName}"
  azurerm_log_analytics_saved_search:
    argument: name
    id: "{log_analytics_workspace_id}/savedSearches/{externalName}"
  azurerm_log_analytics_workspace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/{externalName}"

references:
  azurerm_log_analytics_data_export_rule:
    destination_resource_id: azurerm_storage_account.id
    workspace_resource_id: azurerm_log_analytics_workspace.id
  azurerm_log_analytics_datasource_windows_event:
    workspace_name: azurerm_log_analytics_workspace
  azurerm_log_analytics_datasource_windows_performance_counter:
    workspace_name: azurerm_log_analytics_workspace
  azurerm_log_analytics_linked_service:
    read_access_id: azurerm_automation_account.id
    workspace_id: azurerm_log_analytics_workspace.id
  azurerm_log_analytics_linked_storage_account:
    storage_account_ids: azurerm_storage_account.id
    workspace_id: azurerm_log_analytics_workspace.id
  azurerm_log_analytics_query_pack_query:
    query_pack_id: azurerm_log_analytics_query_pack.id
  azurerm_log_analytics_saved_search:
    log_analytics_workspace_id: azurerm_log_analytics_workspace.id
