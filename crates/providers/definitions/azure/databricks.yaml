group: databricks

kinds:
  azurerm_databricks_*: "*"

versions:
  azurerm_databricks_access_connector: {cluster: v1beta2}
  azurerm_databricks_workspace: {cluster: v1beta2}

externalNames:
  azurerm_databricks_access_connector:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Databricks/accessConnectors/{externalName}"
  azurerm_databricks_workspace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Databricks/workspaces/{externalName}"
  azurerm_databricks_workspace_root_dbfs_customer_managed_key: {id: "{workspace_id}"}

references:
  azurerm_databricks_workspace:
    custom_parameters.private_subnet_name: azurerm_subnet
    custom_parameters.public_subnet_name: azurerm_subnet
    managed_resource_group_name: azurerm_resource_group
  azurerm_databricks_workspace_root_dbfs_customer_managed_key:
    key_vault_key_id: azurerm_key_vault_key.id
    workspace_id: azurerm_databricks_workspace.id
