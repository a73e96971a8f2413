group: guestconfiguration

kinds:
  azurerm_policy_virtual_machine_configuration_assignment: PolicyVirtualMachineConfigurationAssignment

versions:
  azurerm_policy_virtual_machine_configuration_assignment: {cluster: v1beta2}

externalNames:
  azurerm_policy_virtual_machine_configuration_assignment:
    argument: name
    id: "{virtual_machine_id}/providers/Microsoft.GuestConfiguration/guestConfigurationAssignments/{externalName}"

references:
  azurerm_policy_virtual_machine_configuration_assignment:
    virtual_machine_id: azurerm_windows_virtual_machine.id
