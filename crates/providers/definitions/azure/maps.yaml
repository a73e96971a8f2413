group: maps

kinds:
  azurerm_maps_*: "*"

externalNames:
  azurerm_maps_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Maps/accounts/{externalName}"
  azurerm_maps_creator:
    argument: name
    id: "{maps_account_id}/creators/{externalName}"

references:
  azurerm_maps_creator:
    maps_account_id: azurerm_maps_account.id
