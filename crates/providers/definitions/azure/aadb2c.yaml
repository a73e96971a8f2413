group: aadb2c

kinds:
  azurerm_aadb2c_*: "*"
