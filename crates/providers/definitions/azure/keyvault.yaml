group: keyvault

kinds:
  azurerm_key_vault_*: "*"
  azurerm_key_vault: Vault

versions:
  azurerm_key_vault: {cluster: v1beta2}
  azurerm_key_vault_certificate: {cluster: v1beta2}
  azurerm_key_vault_key: {cluster: v1beta2}
  azurerm_key_vault_managed_hardware_security_module: {cluster: v1beta2}

externalNames:
  azurerm_key_vault:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.KeyVault/vaults/{externalName}"
  azurerm_key_vault_access_policy: {unverified: true}
  azurerm_key_vault_certificate: {unverified: true}
  azurerm_key_vault_certificate_issuer:
    argument: name
    id: "https://{key_vault_id[-1]}.vault.azure.net/certificates/issuers/{externalName}"
  azurerm_key_vault_key: {unverified: true}
  azurerm_key_vault_managed_hardware_security_module:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.KeyVault/managedHSMs/{externalName}"
  azurerm_key_vault_managed_storage_account:
    argument: name
    id: "https://{key_vault_id[-1]}.vault.azure.net/storage/{externalName}"
  azurerm_key_vault_managed_storage_account_sas_token_definition:
    argument: name
    id: "{managed_storage_account_id}/sas/{externalName}"
  azurerm_key_vault_secret: {unverified: true}

references:
  azurerm_key_vault_managed_storage_account_sas_token_definition:
    managed_storage_account_id: azurerm_key_vault_managed_storage_account.id

fields:
  azurerm_key_vault:
    omit: [access_policy]
