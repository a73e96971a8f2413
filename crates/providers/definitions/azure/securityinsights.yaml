group: securityinsights

kinds:
  azurerm_sentinel_*: Sentinel*

externalNames:
  azurerm_sentinel_alert_rule_ms_security_incident:
    argument: name
    id: "{log_analytics_workspace_id}/providers/Microsoft.SecurityInsights/alertRules/{externalName}"
  azurerm_sentinel_data_connector_iot:
    argument: name
    id: "{log_analytics_workspace_id}/providers/Microsoft.SecurityInsights/dataConnectors/{externalName}"
  azurerm_sentinel_watchlist:
    argument: name
    id: "{log_analytics_workspace_id}/providers/Microsoft.SecurityInsights/watchlists/{externalName}"

references:
  azurerm_sentinel_alert_rule_fusion:
    log_analytics_workspace_id: azurerm_sentinel_log_analytics_workspace_onboarding.workspace_id
  azurerm_sentinel_alert_rule_machine_learning_behavior_analytics:
    log_analytics_workspace_id: azurerm_log_analytics_workspace.id
  azurerm_sentinel_alert_rule_ms_security_incident:
    log_analytics_workspace_id: azurerm_sentinel_log_analytics_workspace_onboarding.workspace_id
  azurerm_sentinel_automation_rule:
    log_analytics_workspace_id: azurerm_sentinel_log_analytics_workspace_onboarding.workspace_id
  azurerm_sentinel_data_connector_iot:
    log_analytics_workspace_id: azurerm_sentinel_log_analytics_workspace_onboarding.workspace_id
  azurerm_sentinel_log_analytics_workspace_onboarding:
    workspace_id: azurerm_log_analytics_workspace.id
  azurerm_sentinel_watchlist:
    log_analytics_workspace_id: azurerm_sentinel_log_analytics_workspace_onboarding.workspace_id
