group: dynatrace

kinds:
  azurerm_dynatrace_*: "*"
