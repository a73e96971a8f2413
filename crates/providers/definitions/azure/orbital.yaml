group: orbital

kinds:
  azurerm_orbital_*: "*"

externalNames:
  azurerm_orbital_contact_profile:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Orbital/contactProfiles/{externalName}"
  azurerm_orbital_spacecraft:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Orbital/spacecrafts/{externalName}"

references:
  azurerm_orbital_contact_profile:
    network_configuration_subnet_id: azurerm_subnet.id
