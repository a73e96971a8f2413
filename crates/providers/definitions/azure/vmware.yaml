group: vmware

kinds:
  azurerm_vmware_*: "*"
