group: operationsmanagement

kinds:
  azurerm_log_analytics_solution: LogAnalyticsSolution

versions:
  azurerm_log_analytics_solution: {cluster: v1beta2}

references:
  azurerm_log_analytics_solution:
    workspace_name: azurerm_log_analytics_workspace
    workspace_resource_id: azurerm_log_analytics_workspace.id
