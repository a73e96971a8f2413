group: workloads

kinds:
  azurerm_workloads_*: "*"
