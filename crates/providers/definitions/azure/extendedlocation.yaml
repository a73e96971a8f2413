group: extendedlocation

kinds:
  azurerm_extended_location_*: "*"
  azurerm_extended_custom_location: ExtendedCustomLocation
