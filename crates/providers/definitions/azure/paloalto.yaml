group: paloalto

kinds:
  azurerm_palo_alto_*: "*"
