group: portal

kinds:
  azurerm_portal_*: "*"
