group: aad

kinds:
  azurerm_active_directory_*: "*"
