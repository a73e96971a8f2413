group: advisor

kinds:
  azurerm_advisor_*: "*"
