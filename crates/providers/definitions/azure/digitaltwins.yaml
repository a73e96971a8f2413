group: digitaltwins

kinds:
  azurerm_digital_twins_*: "*"

versions:
  azurerm_digital_twins_instance: {cluster: v1beta2}

externalNames:
  azurerm_digital_twins_instance:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DigitalTwins/digitalTwinsInstances/{externalName}"
