group: lighthouse

kinds:
  azurerm_lighthouse_*: "*"
