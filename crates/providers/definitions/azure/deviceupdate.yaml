group: deviceupdate

kinds:
  azurerm_iothub_device_*: IOTHubDevice*

versions:
  azurerm_iothub_device_update_account: {cluster: v1beta2}
  azurerm_iothub_device_update_instance: {cluster: v1beta2}

externalNames:
  azurerm_iothub_device_update_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DeviceUpdate/accounts/{externalName}"
  azurerm_iothub_device_update_instance:
    argument: name
    id: "{device_update_account_id}/instances/{externalName}"

references:
  azurerm_iothub_device_update_instance:
    device_update_account_id: azurerm_iothub_device_update_account.id
    diagnostic_storage_account.id: azurerm_storage_account.id
    iothub_id: azurerm_iothub.id
