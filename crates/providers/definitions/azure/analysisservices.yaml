group: analysisservices

kinds:
  azurerm_analysis_services_server: Server
