group: maintenance

kinds:
  azurerm_maintenance_*: Maintenance*

versions:
  azurerm_maintenance_configuration: {cluster: v1beta2}

externalNames:
  azurerm_maintenance_assignment_virtual_machine:
    id: "{virtual_machine_id}/providers/Microsoft.Maintenance/configurationAssignments/default"
  azurerm_maintenance_configuration:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Maintenance/maintenanceConfigurations/{externalName}"

references:
  azurerm_maintenance_assignment_dedicated_host:
    dedicated_host_id: azurerm_dedicated_host.id
    maintenance_configuration_id: azurerm_maintenance_configuration.id
  azurerm_maintenance_assignment_virtual_machine:
    maintenance_configuration_id: azurerm_maintenance_configuration.id
    virtual_machine_id: azurerm_linux_virtual_machine.id
