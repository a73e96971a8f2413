group: ""

kinds:
  azurerm_resource_provider_*: ResourceProvider*
  azurerm_resource_group: ResourceGroup
  azurerm_subscription: Subscription

externalNames:
  azurerm_resource_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{externalName}"
  azurerm_subscription:
    argument: alias
    id: "/providers/Microsoft.Subscription/aliases/{externalName}"
