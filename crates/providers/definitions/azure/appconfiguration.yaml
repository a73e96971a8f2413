group: appconfiguration

kinds:
  azurerm_app_configuration_*: "*"
  azurerm_app_configuration: Configuration

versions:
  azurerm_app_configuration: {cluster: v1beta2}

externalNames:
  azurerm_app_configuration:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.AppConfiguration/configurationStores/{externalName}"

references:
  azurerm_app_configuration:
    encryption.identity_client_id: azurerm_user_assigned_identity.client_id
    encryption.key_vault_key_identifier: azurerm_key_vault_key.id
    identity.identity_ids: azurerm_user_assigned_identity.id
  azurerm_app_configuration_key:
    configuration_store_id: azurerm_app_configuration.id
    vault_key_reference: azurerm_key_vault_secret.versionless_id
