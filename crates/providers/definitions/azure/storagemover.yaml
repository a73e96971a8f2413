group: storagemover

kinds:
  azurerm_storage_mover_*: "*"
  azurerm_storage_mover: StorageMover
