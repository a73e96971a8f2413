group: dashboard

kinds:
  azurerm_dashboard_*: "*"

externalNames:
  azurerm_dashboard_grafana:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Dashboard/grafana/{externalName}"
  azurerm_dashboard_grafana_managed_private_endpoint:
    argument: name
    id: "{grafana_id}/managedPrivateEndpoints/{externalName}"

references:
  azurerm_dashboard_grafana:
    azure_monitor_workspace_integrations.resource_id: azurerm_monitor_workspace.id
    identity.identity_ids: azurerm_user_assigned_identity.id
  azurerm_dashboard_grafana_managed_private_endpoint:
    grafana_id: azurerm_dashboard_grafana.id
    private_link_resource_id: azurerm_monitor_workspace.id
    private_link_resource_region: azurerm_dashboard_grafana.location
