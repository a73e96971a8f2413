group: graphservices

kinds:
  azurerm_graph_services_*: "*"
