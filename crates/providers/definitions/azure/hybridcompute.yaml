group: hybridcompute

kinds:
  azurerm_arc_*: "*"
