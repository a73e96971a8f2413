group: qumulo

kinds:
  azurerm_qumulo_*: "*"
