group: insights

kinds:
  azurerm_application_*: Application*
  azurerm_monitor_*: Monitor*

versions:
  azurerm_application_insights_standard_web_test: {cluster: v1beta2}
  azurerm_application_insights_workbook: {cluster: v1beta2}
  azurerm_monitor_action_group: {cluster: v1beta2}
  azurerm_monitor_activity_log_alert: {cluster: v1beta2}
  azurerm_monitor_autoscale_setting: {cluster: v1beta2}
  azurerm_monitor_data_collection_rule: {cluster: v1beta2}
  azurerm_monitor_diagnostic_setting: {cluster: v1beta2}
  azurerm_monitor_metric_alert: {cluster: v1beta2}
  azurerm_monitor_scheduled_query_rules_alert: {cluster: v1beta2}
  azurerm_monitor_scheduled_query_rules_alert_v2: {cluster: v1beta2}
  azurerm_monitor_scheduled_query_rules_log: {cluster: v1beta2}

externalNames:
  azurerm_application_insights:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/components/{externalName}"
  azurerm_application_insights_standard_web_test:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/webTests/{externalName}"
  azurerm_monitor_action_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/actionGroups/{externalName}"
  azurerm_monitor_data_collection_endpoint:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/dataCollectionEndpoints/{externalName}"
  azurerm_monitor_data_collection_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/dataCollectionRules/{externalName}"
  azurerm_monitor_data_collection_rule_association:
    argument: name
    id: "{target_resource_id}/providers/Microsoft.Insights/dataCollectionRuleAssociations/{externalName}"
  azurerm_monitor_metric_alert:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/metricAlerts/{externalName}"
  azurerm_monitor_private_link_scope:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/privateLinkScopes/{externalName}"
  azurerm_monitor_private_link_scoped_service:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/privateLinkScopes/{scope_name}/scopedResources/{externalName}"
  azurerm_monitor_scheduled_query_rules_alert_v2:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Insights/scheduledQueryRules/{externalName}"
  azurerm_monitor_workspace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Monitor/accounts/{externalName}"

references:
  azurerm_application_insights:
    workspace_id: azurerm_log_analytics_workspace.id
  azurerm_monitor_activity_log_alert:
    action.action_group_id: azurerm_monitor_action_group.id
    criteria.resource_id: azurerm_storage_account.id
    scopes: azurerm_resource_group.id
  azurerm_monitor_autoscale_setting:
    profile.rule.metric_trigger.metric_resource_id: azurerm_linux_virtual_machine_scale_set.id
    target_resource_id: azurerm_linux_virtual_machine_scale_set.id
  azurerm_monitor_data_collection_rule:
    data_collection_endpoint_id: azurerm_monitor_data_collection_endpoint.id
    destinations.event_hub.event_hub_id: azurerm_eventhub.id
    destinations.log_analytics.workspace_resource_id: azurerm_log_analytics_workspace.id
    destinations.storage_blob.container_name: azurerm_storage_container
    identity.identity_ids: azurerm_user_assigned_identity.id
  azurerm_monitor_data_collection_rule_association:
    data_collection_endpoint_id: azurerm_monitor_data_collection_endpoint.id
    data_collection_rule_id: azurerm_monitor_data_collection_rule.id
    target_resource_id: azurerm_linux_virtual_machine.id
  azurerm_monitor_metric_alert:
    action.action_group_id: azurerm_monitor_action_group.id
    scopes: azurerm_storage_account.id
  azurerm_monitor_private_link_scoped_service:
    linked_resource_id: azurerm_application_insights.id
    scope_name: azurerm_monitor_private_link_scope
  azurerm_monitor_scheduled_query_rules_alert:
    action.action_group: azurerm_monitor_action_group.id
    authorized_resource_ids: azurerm_application_insights.id
    data_source_id: azurerm_application_insights.id
  azurerm_monitor_scheduled_query_rules_alert_v2:
    action.action_groups: azurerm_monitor_action_group.id
    identity.identity_ids: azurerm_user_assigned_identity.id
    scopes: azurerm_application_insights.id
  azurerm_monitor_scheduled_query_rules_log:
    data_source_id: azurerm_log_analytics_workspace.id
