group: notificationhubs

kinds:
  azurerm_notification_*: Notification*
  azurerm_notification_hub_authorization_rule: AuthorizationRule

versions:
  azurerm_notification_hub: {cluster: v1beta2}

externalNames:
  azurerm_notification_hub:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.NotificationHubs/namespaces/{namespace_name}/notificationHubs/{externalName}"
  azurerm_notification_hub_authorization_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.NotificationHubs/namespaces/{namespace_name}/notificationHubs/{notification_hub_name}/authorizationRules/{externalName}"
  azurerm_notification_hub_namespace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.NotificationHubs/namespaces/{externalName}"

references:
  azurerm_notification_hub:
    namespace_name: azurerm_notification_hub_namespace
  azurerm_notification_hub_authorization_rule:
    namespace_name: azurerm_notification_hub_namespace
    notification_hub_name: azurerm_notification_hub
