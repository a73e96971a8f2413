group: servicebus

kinds:
  azurerm_servicebus_*: "*"
  azurerm_servicebus_namespace: ServiceBusNamespace

versions:
  azurerm_servicebus_namespace: {cluster: v1beta2}
  azurerm_servicebus_subscription: {cluster: v1beta2}
  azurerm_servicebus_subscription_rule: {cluster: v1beta2}

externalNames:
  azurerm_servicebus_namespace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ServiceBus/namespaces/{externalName}"
  azurerm_servicebus_namespace_authorization_rule:
    argument: name
    id: "{namespace_id}/authorizationRules/{externalName}"
  azurerm_servicebus_namespace_disaster_recovery_config:
    argument: name
    id: "{primary_namespace_id}/disasterRecoveryConfigs/{externalName}"
  azurerm_servicebus_queue:
    argument: name
    id: "{namespace_id}/queues/{externalName}"
  azurerm_servicebus_queue_authorization_rule:
    argument: name
    id: "{queue_id}/authorizationRules/{externalName}"
  azurerm_servicebus_subscription:
    argument: name
    id: "{topic_id}/subscriptions/{externalName}"
  azurerm_servicebus_subscription_rule:
    argument: name
    id: "{subscription_id}/rules/{externalName}"
  azurerm_servicebus_topic:
    argument: name
    id: "{namespace_id}/topics/{externalName}"
  azurerm_servicebus_topic_authorization_rule:
    argument: name
    id: "{topic_id}/authorizationRules/{externalName}"

references:
  azurerm_servicebus_namespace_authorization_rule:
    namespace_id: azurerm_servicebus_namespace.id
  azurerm_servicebus_namespace_disaster_recovery_config:
    alias_authorization_rule_id: azurerm_servicebus_namespace_authorization_rule.id
    partner_namespace_id: azurerm_servicebus_namespace.id
    primary_namespace_id: azurerm_servicebus_namespace.id
  azurerm_servicebus_queue:
    namespace_id: azurerm_servicebus_namespace.id
  azurerm_servicebus_queue_authorization_rule:
    queue_id: azurerm_servicebus_queue.id
  azurerm_servicebus_subscription:
    topic_id: azurerm_servicebus_topic.id
  azurerm_servicebus_subscription_rule:
    subscription_id: azurerm_servicebus_subscription.id
  azurerm_servicebus_topic:
    namespace_id: azurerm_servicebus_namespace.id
  azurerm_servicebus_topic_authorization_rule:
    topic_id: azurerm_servicebus_topic.id
