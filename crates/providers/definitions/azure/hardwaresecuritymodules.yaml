group: hardwaresecuritymodules

kinds:
  azurerm_dedicated_hardware_security_module: DedicatedHSM
