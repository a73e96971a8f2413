group: healthcareapis

kinds:
  azurerm_healthcare_*: Healthcare*

versions:
  azurerm_healthcare_dicom_service: {cluster: v1beta2}
  azurerm_healthcare_fhir_service: {cluster: v1beta2}
  azurerm_healthcare_medtech_service: {cluster: v1beta2}
  azurerm_healthcare_service: {cluster: v1beta2}

externalNames:
  azurerm_healthcare_dicom_service:
    argument: name
    id: "{workspace_id}/dicomServices/{externalName}"
  azurerm_healthcare_fhir_service:
    argument: name
    id: "{workspace_id}/fhirServices/{externalName}"
  azurerm_healthcare_medtech_service:
    argument: name
    id: "{workspace_id}/iotConnectors/{externalName}"
  azurerm_healthcare_medtech_service_fhir_destination:
    argument: name
    id: "{medtech_service_id}/fhirDestinations/{externalName}"
  azurerm_healthcare_service:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.HealthcareApis/services/{externalName}"
  azurerm_healthcare_workspace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.HealthcareApis/workspaces/{externalName}"

references:
  azurerm_healthcare_dicom_service:
    workspace_id: azurerm_healthcare_workspace.id
  azurerm_healthcare_fhir_service:
    workspace_id: azurerm_healthcare_workspace.id
  azurerm_healthcare_medtech_service:
    eventhub_consumer_group_name: azurerm_eventhub_consumer_group
    eventhub_name: azurerm_eventhub
    eventhub_namespace_name: azurerm_eventhub_namespace
    workspace_id: azurerm_healthcare_workspace.id
  azurerm_healthcare_medtech_service_fhir_destination:
    destination_fhir_service_id: azurerm_healthcare_fhir_service.id
    medtech_service_id: azurerm_healthcare_medtech_service.id
