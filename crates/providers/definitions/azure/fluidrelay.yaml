group: fluidrelay

kinds:
  azurerm_fluid_relay_server: Server

versions:
  azurerm_fluid_relay_server: {cluster: v1beta2}
