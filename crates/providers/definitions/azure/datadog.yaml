group: datadog

kinds:
  azurerm_datadog_*: "*"
