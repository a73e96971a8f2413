group: networkfunction

kinds:
  azurerm_network_function_*: "*"
