group: blueprint

kinds:
  azurerm_blueprint_*: "*"
