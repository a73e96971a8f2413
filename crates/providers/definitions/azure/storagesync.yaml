group: storagesync

kinds:
  azurerm_storage_sync: StorageSync

externalNames:
  azurerm_storage_sync:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StorageSync/storageSyncServices/{externalName}"
