group: devtestlab

kinds:
  azurerm_dev_test_*: "*"

versions:
  azurerm_dev_test_global_vm_shutdown_schedule: {cluster: v1beta2}
  azurerm_dev_test_linux_virtual_machine: {cluster: v1beta2}
  azurerm_dev_test_schedule: {cluster: v1beta2}
  azurerm_dev_test_virtual_network: {cluster: v1beta2}
  azurerm_dev_test_windows_virtual_machine: {cluster: v1beta2}

externalNames:
  azurerm_dev_test_lab:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DevTestLab/labs/{externalName}"
  azurerm_dev_test_schedule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DevTestLab/labs/{lab_name}/schedules/{externalName}"

references:
  azurerm_dev_test_global_vm_shutdown_schedule:
    virtual_machine_id: azurerm_linux_virtual_machine.id
  azurerm_dev_test_linux_virtual_machine:
    lab_name: azurerm_dev_test_lab
    lab_subnet_name: azurerm_subnet
    lab_virtual_network_id: azurerm_dev_test_virtual_network.id
  azurerm_dev_test_policy:
    lab_name: azurerm_dev_test_lab
  azurerm_dev_test_schedule:
    lab_name: azurerm_dev_test_lab
  azurerm_dev_test_virtual_network:
    lab_name: azurerm_dev_test_lab
  azurerm_dev_test_windows_virtual_machine:
    lab_name: azurerm_dev_test_lab
    lab_subnet_name: azurerm_subnet
    lab_virtual_network_id: azurerm_dev_test_virtual_network.id
