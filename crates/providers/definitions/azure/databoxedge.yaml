group: databoxedge

kinds:
  azurerm_databox_edge_device: Device

externalNames:
  azurerm_databox_edge_device:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataBoxEdge/dataBoxEdgeDevices/{externalName}"
