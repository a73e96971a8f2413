group: eventgrid

kinds:
  azurerm_eventgrid_*: "*"
  azurerm_eventgrid_namespace: EventGridNamespace

versions:
  azurerm_eventgrid_domain: {cluster: v1beta2}
  azurerm_eventgrid_event_subscription: {cluster: v1beta2}
  azurerm_eventgrid_system_topic: {cluster: v1beta2}
  azurerm_eventgrid_topic: {cluster: v1beta2}

externalNames:
  azurerm_eventgrid_domain:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventGrid/domains/{externalName}"
  azurerm_eventgrid_domain_topic:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventGrid/domains/{domain_name}/topics/{externalName}"
  azurerm_eventgrid_namespace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventGrid/namespaces/{externalName}"
  azurerm_eventgrid_partner_configuration:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}"
  azurerm_eventgrid_system_topic:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventGrid/systemTopics/{externalName}"
  azurerm_eventgrid_system_topic_event_subscription:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventGrid/systemTopics/{system_topic}/eventSubscriptions/{externalName}"
  azurerm_eventgrid_topic:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.EventGrid/topics/{externalName}"

references:
  azurerm_eventgrid_domain_topic:
    domain_name: azurerm_eventgrid_domain
  azurerm_eventgrid_event_subscription:
    scope: azurerm_resource_group.id
    storage_queue_endpoint.queue_name: azurerm_storage_queue
  azurerm_eventgrid_namespace:
    identity.identity_ids: azurerm_user_assigned_identity.id
  azurerm_eventgrid_system_topic:
    source_arm_resource_id: azurerm_storage_account.id
    source_resource_id: azurerm_storage_account.id
  azurerm_eventgrid_system_topic_event_subscription:
    storage_queue_endpoint.queue_name: azurerm_storage_queue
    system_topic: azurerm_eventgrid_system_topic
