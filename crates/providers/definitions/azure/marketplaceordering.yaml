group: marketplaceordering

kinds:
  azurerm_marketplace_*: Marketplace*
