group: devcenter

kinds:
  azurerm_dev_center_*: "*"
  azurerm_dev_center: Center

externalNames:
  azurerm_dev_center:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DevCenter/devCenters/{externalName}"
  azurerm_dev_center_project:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DevCenter/projects/{externalName}"

references:
  azurerm_dev_center_project:
    dev_center_id: azurerm_dev_center.id
