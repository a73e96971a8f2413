group: relay

kinds:
  azurerm_relay_*: "*"
  azurerm_relay_namespace: EventRelayNamespace

externalNames:
  azurerm_relay_hybrid_connection_authorization_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Relay/namespaces/{namespace_name}/hybridConnections/{hybrid_connection_name}/authorizationRules/{externalName}"
  azurerm_relay_namespace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Relay/namespaces/{externalName}"
  azurerm_relay_namespace_authorization_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Relay/namespaces/{namespace_name}/authorizationRules/{externalName}"

references:
  azurerm_relay_hybrid_connection:
    relay_namespace_name: azurerm_relay_namespace
  azurerm_relay_hybrid_connection_authorization_rule:
    hybrid_connection_name: azurerm_relay_hybrid_connection.name
    namespace_name: azurerm_relay_namespace
  azurerm_relay_namespace_authorization_rule:
    namespace_name: azurerm_relay_namespace
