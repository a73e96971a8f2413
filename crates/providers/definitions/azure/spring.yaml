group: spring

kinds:
  azurerm_spring_cloud_application_*: CloudApplication*

externalNames:
  azurerm_spring_cloud_application_live_view:
    argument: name
    id: "{spring_cloud_service_id}/applicationLiveViews/{externalName}"

references:
  azurerm_spring_cloud_application_live_view:
    spring_cloud_service_id: azurerm_spring_cloud_service.id
