group: fabric

kinds:
  azurerm_fabric_*: "*"
