group: signalrservice

kinds:
  azurerm_signalr_service_*: "*"
  azurerm_web_*: Web*
  azurerm_signalr_service: Service
  azurerm_signalr_shared_private_link_resource: SignalrSharedPrivateLinkResource

versions:
  azurerm_signalr_service: {cluster: v1beta2}
  azurerm_signalr_service_network_acl: {cluster: v1beta2}
  azurerm_web_pubsub: {cluster: v1beta2}
  azurerm_web_pubsub_hub: {cluster: v1beta2}
  azurerm_web_pubsub_network_acl: {cluster: v1beta2}

externalNames:
  azurerm_signalr_service:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.SignalRService/signalR/{externalName}"

references:
  azurerm_signalr_service_network_acl:
    private_endpoint.id: azurerm_private_endpoint.id
    signalr_service_id: azurerm_signalr_service.id
  azurerm_signalr_shared_private_link_resource:
    signalr_service_id: azurerm_signalr_service.id
    target_resource_id: azurerm_key_vault.id
  azurerm_web_pubsub_hub:
    event_handler.auth.managed_identity_id: azurerm_user_assigned_identity.id
    event_listener.eventhub_name: azurerm_eventhub
    event_listener.eventhub_namespace_name: azurerm_eventhub_namespace
    web_pubsub_id: azurerm_web_pubsub.id
  azurerm_web_pubsub_network_acl:
    private_endpoint.id: azurerm_private_endpoint.id
    web_pubsub_id: azurerm_web_pubsub.id
