group: powerbidedicated

kinds:
  azurerm_powerbi_embedded: PowerBIEmbedded

externalNames:
  azurerm_powerbi_embedded:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.PowerBIDedicated/capacities/{externalName}"
