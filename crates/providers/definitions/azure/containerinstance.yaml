group: containerinstance

kinds:
  azurerm_container_group: Group
