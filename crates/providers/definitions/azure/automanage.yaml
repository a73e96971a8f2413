group: automanage

kinds:
  azurerm_automanage_*: "*"
