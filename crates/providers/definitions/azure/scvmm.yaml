group: scvmm

kinds:
  azurerm_system_center_virtual_machine_manager_*: "*"
