group: purview

kinds:
  azurerm_purview_account: Account

versions:
  azurerm_purview_account: {cluster: v1beta2}

externalNames:
  azurerm_purview_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Purview/accounts/{externalName}"

references:
  azurerm_purview_account:
    managed_resource_group_name: azurerm_resource_group
