provider:
  name: azure
  typePrefix: azurerm_
  domain: azure.upbound.io
  version: v1beta1
  configFormat: azure

externalNames:
  azurerm_resource_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{externalName}"

lifecycle:
  azurerm_resource_group: {timeouts: {update: 3s}}
