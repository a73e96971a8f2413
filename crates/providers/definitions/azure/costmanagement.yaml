group: costmanagement

kinds:
  azurerm_cost_*: Cost*
  azurerm_resource_group_cost_management_*: ResourceGroup*
  azurerm_subscription_cost_*: SubscriptionCost*
  azurerm_resource_group_cost_management_export: ResourceGroupCostManagementExport

versions:
  azurerm_resource_group_cost_management_export: {cluster: v1beta2}
  azurerm_subscription_cost_management_export: {cluster: v1beta2}

externalNames:
  azurerm_cost_anomaly_alert:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.CostManagement/scheduledActions/{externalName}"
  azurerm_resource_group_cost_management_export:
    argument: name
    id: "{resource_group_id}/providers/Microsoft.CostManagement/exports/{externalName}"

references:
  azurerm_resource_group_cost_management_export:
    export_data_storage_location.container_id: azurerm_storage_container.id
    resource_group_id: azurerm_resource_group.id
  azurerm_subscription_cost_management_export:
    export_data_storage_location.container_id: azurerm_storage_container.id
    subscription_id: azurerm_subscription.id
