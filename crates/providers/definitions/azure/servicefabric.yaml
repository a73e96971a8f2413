group: servicefabric

kinds:
  azurerm_service_fabric_*: "*"

versions:
  azurerm_service_fabric_cluster: {cluster: v1beta2}
  azurerm_service_fabric_managed_cluster: {cluster: v1beta2}

externalNames:
  azurerm_service_fabric_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ServiceFabric/clusters/{externalName}"
  azurerm_service_fabric_managed_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ServiceFabric/managedClusters/{externalName}"
