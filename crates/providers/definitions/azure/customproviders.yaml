group: customproviders

kinds:
  azurerm_custom_*: Custom*

externalNames:
  azurerm_custom_provider:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.CustomProviders/resourceProviders/{externalName}"
