group: chaos

kinds:
  azurerm_chaos_studio_*: "*"
