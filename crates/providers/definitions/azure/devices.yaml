group: devices

kinds:
  azurerm_iothub_*: IOTHub*
  azurerm_iothub: IOTHub

versions:
  azurerm_iothub: {cluster: v1beta2}
  azurerm_iothub_dps: {cluster: v1beta2}

externalNames:
  azurerm_iothub:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/iotHubs/{externalName}"
  azurerm_iothub_certificate:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/iotHubs/{iothub_name}/certificates/{externalName}"
  azurerm_iothub_consumer_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/iotHubs/{iothub_name}/eventHubEndpoints/{eventhub_endpoint_name}/consumerGroups/{externalName}"
  azurerm_iothub_dps:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/provisioningServices/{externalName}"
  azurerm_iothub_dps_certificate:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/provisioningServices/{iot_dps_name}/certificates/{externalName}"
  azurerm_iothub_dps_shared_access_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/provisioningServices/{iothub_dps_name}/keys/{externalName}"
  azurerm_iothub_endpoint_eventhub:
    argument: name
    id: "{iothub_id}/endpoints/{externalName}"
  azurerm_iothub_endpoint_servicebus_queue:
    argument: name
    id: "{iothub_id}/endpoints/{externalName}"
  azurerm_iothub_endpoint_servicebus_topic:
    argument: name
    id: "{iothub_id}/endpoints/{externalName}"
  azurerm_iothub_endpoint_storage_container:
    argument: name
    id: "{iothub_id}/endpoints/{externalName}"
  azurerm_iothub_fallback_route:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/iotHubs/{iothub_name}/fallbackRoute/default"
  azurerm_iothub_route:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/iotHubs/{iothub_name}/routes/{externalName}"
  azurerm_iothub_shared_access_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Devices/iotHubs/{iothub_name}/iotHubKeys/{externalName}"

references:
  azurerm_iothub_certificate:
    iothub_name: azurerm_iothub
  azurerm_iothub_consumer_group:
    iothub_name: azurerm_iothub
  azurerm_iothub_dps_certificate:
    iot_dps_name: azurerm_iothub_dps
  azurerm_iothub_dps_shared_access_policy:
    iothub_dps_name: azurerm_iothub_dps
  azurerm_iothub_endpoint_eventhub:
    iothub_id: azurerm_iothub.id
  azurerm_iothub_endpoint_servicebus_queue:
    iothub_id: azurerm_iothub.id
  azurerm_iothub_endpoint_servicebus_topic:
    iothub_id: azurerm_iothub.id
  azurerm_iothub_endpoint_storage_container:
    container_name: azurerm_storage_container
    iothub_id: azurerm_iothub.id
  azurerm_iothub_enrichment:
    endpoint_names: azurerm_iothub_endpoint_storage_container
    iothub_name: azurerm_iothub
  azurerm_iothub_fallback_route:
    endpoint_names: azurerm_iothub_endpoint_storage_container
    iothub_name: azurerm_iothub
  azurerm_iothub_route:
    endpoint_names: azurerm_iothub_endpoint_storage_container
    iothub_name: azurerm_iothub
  azurerm_iothub_shared_access_policy:
    iothub_name: azurerm_iothub

fields:
  azurerm_iothub:
    omit: [endpoint, enrichment, route, fallback_route]
