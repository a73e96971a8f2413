group: communication

kinds:
  azurerm_communication_*: "*"
  azurerm_email_communication_*: Email*

externalNames:
  azurerm_communication_service:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Communication/communicationServices/{externalName}"
