group: consumption

kinds:
  azurerm_consumption_*: "*"

versions:
  azurerm_consumption_budget_management_group: {cluster: v1beta2}
  azurerm_consumption_budget_resource_group: {cluster: v1beta2}
  azurerm_consumption_budget_subscription: {cluster: v1beta2}

externalNames:
  azurerm_consumption_budget_subscription:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.Consumption/budgets/{externalName}"

references:
  azurerm_consumption_budget_management_group:
    filter.dimension.values: azurerm_resource_group
    management_group_id: azurerm_management_group.id
  azurerm_consumption_budget_resource_group:
    filter.dimension.values: azurerm_monitor_action_group.id
    notification.contact_groups: azurerm_monitor_action_group.id
    resource_group_id: azurerm_resource_group.id
  azurerm_consumption_budget_subscription:
    filter.dimension.values: azurerm_resource_group
    notification.contact_groups: azurerm_monitor_action_group.id
