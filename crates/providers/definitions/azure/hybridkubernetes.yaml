group: hybridkubernetes

kinds:
  azurerm_arc_kubernetes_*: "*"
