group: alertsmanagement

kinds:
  azurerm_monitor_alert_*: MonitorAlert*
  azurerm_monitor_smart_detector_alert_rule: MonitorSmartDetectorAlertRule

versions:
  azurerm_monitor_alert_processing_rule_action_group: {cluster: v1beta2}
  azurerm_monitor_alert_processing_rule_suppression: {cluster: v1beta2}
  azurerm_monitor_smart_detector_alert_rule: {cluster: v1beta2}

externalNames:
  azurerm_monitor_alert_processing_rule_action_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.AlertsManagement/actionRules/{externalName}"
  azurerm_monitor_alert_processing_rule_suppression:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.AlertsManagement/actionRules/{externalName}"
  azurerm_monitor_alert_prometheus_rule_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.AlertsManagement/prometheusRuleGroups/{externalName}"

references:
  azurerm_monitor_alert_processing_rule_action_group:
    add_action_group_ids: azurerm_monitor_action_group.id
    scopes: azurerm_resource_group.id
  azurerm_monitor_alert_processing_rule_suppression:
    scopes: azurerm_resource_group.id
  azurerm_monitor_alert_prometheus_rule_group:
    cluster_name: azurerm_kubernetes_cluster
    rule.action.action_group_id: azurerm_monitor_action_group.id
    scopes: azurerm_monitor_workspace.id
  azurerm_monitor_smart_detector_alert_rule:
    action_group.ids: azurerm_monitor_action_group.id
    scope_resource_ids: azurerm_application_insights.id
