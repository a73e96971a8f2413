group: eventhub

kinds:
  azurerm_eventhub_*: "*"
  azurerm_eventhub: EventHub
  azurerm_eventhub_namespace: EventHubNamespace

versions:
  azurerm_eventhub: {cluster: v1beta2}
  azurerm_eventhub_namespace: {cluster: v1beta2}

externalNames:
  azurerm_eventhub:
    argument: name
    id: "{namespace_id}/eventhubs/{externalName} || /subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/namespaces/{namespace_name}/eventhubs/{externalName}"
  azurerm_eventhub_authorization_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/namespaces/{namespace_name}/eventhubs/{eventhub_name}/authorizationRules/{externalName}"
  azurerm_eventhub_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/clusters/{externalName}"
  azurerm_eventhub_consumer_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/namespaces/{namespace_name}/eventhubs/{eventhub_name}/consumerGroups/{externalName}"
  azurerm_eventhub_namespace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/namespaces/{externalName}"
  azurerm_eventhub_namespace_authorization_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/namespaces/{namespace_name}/authorizationRules/{externalName}"
  azurerm_eventhub_namespace_disaster_recovery_config:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventHub/namespaces/{namespace_name}/disasterRecoveryConfigs/{externalName}"
  azurerm_eventhub_namespace_schema_group:
    argument: name
    id: "{namespace_id}/schemaGroups/{externalName}"

references:
  azurerm_eventhub:
    namespace_id: azurerm_eventhub_namespace.id
    namespace_name: azurerm_eventhub_namespace
  azurerm_eventhub_authorization_rule:
    eventhub_name: azurerm_eventhub
    namespace_name: azurerm_eventhub_namespace
  azurerm_eventhub_consumer_group:
    eventhub_name: azurerm_eventhub
    namespace_name: azurerm_eventhub_namespace
  azurerm_eventhub_namespace_authorization_rule:
    namespace_name: azurerm_eventhub_namespace
  azurerm_eventhub_namespace_disaster_recovery_config:
    namespace_name: azurerm_eventhub_namespace
    partner_namespace_id: azurerm_eventhub_namespace.id
  azurerm_eventhub_namespace_schema_group:
    namespace_id: azurerm_eventhub_namespace.id

fields:
  azurerm_eventhub_namespace:
    asObject: [network_rulesets]
