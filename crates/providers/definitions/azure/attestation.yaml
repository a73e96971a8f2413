group: attestation

kinds:
  azurerm_attestation_provider: Provider

externalNames:
  azurerm_attestation_provider:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Attestation/attestationProviders/{externalName}"
