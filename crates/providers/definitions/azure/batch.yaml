group: batch

kinds:
  azurerm_batch_*: "*"
