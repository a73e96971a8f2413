group: solutions

kinds:
  azurerm_managed_application: ManagedApplication
  azurerm_managed_application_definition: ManagedApplicationDefinition

externalNames:
  azurerm_managed_application_definition:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Solutions/applicationDefinitions/{externalName}"
