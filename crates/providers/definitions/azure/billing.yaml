group: billing

kinds:
  azurerm_billing_*: "*"
