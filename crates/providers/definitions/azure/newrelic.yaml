group: newrelic

kinds:
  azurerm_new_relic_*: "*"
