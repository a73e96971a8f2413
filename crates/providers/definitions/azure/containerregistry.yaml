group: containerregistry

kinds:
  azurerm_container_registry_*: "*"
  azurerm_container_connected_registry: ContainerConnectedRegistry
  azurerm_container_registry: Registry

versions:
  azurerm_container_registry: {cluster: v1beta2}
  azurerm_container_registry_token_password: {cluster: v1beta2}

externalNames:
  azurerm_container_connected_registry:
    argument: name
    id: "{container_registry_id}/connectedRegistries/{externalName}"
  azurerm_container_registry:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerRegistry/registries/{externalName}"
  azurerm_container_registry_agent_pool:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerRegistry/registries/{container_registry_name}/agentPools/{externalName}"
  azurerm_container_registry_cache_rule:
    argument: name
    id: "{container_registry_id}/cacheRules/{externalName}"
  azurerm_container_registry_credential_set:
    argument: name
    id: "{container_registry_id}/credentialSets/{externalName}"
  azurerm_container_registry_scope_map:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerRegistry/registries/{container_registry_name}/scopeMaps/{externalName}"
  azurerm_container_registry_token:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerRegistry/registries/{container_registry_name}/tokens/{externalName}"
  azurerm_container_registry_webhook:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ContainerRegistry/registries/{registry_name}/webHooks/{externalName}"

references:
  azurerm_container_connected_registry:
    container_registry_id: azurerm_container_registry.id
    sync_token_id: azurerm_container_registry_token.id
  azurerm_container_registry:
    identity.identity_ids: azurerm_user_assigned_identity.id
    encryption.identity_client_id: azurerm_user_assigned_identity.client_id
  azurerm_container_registry_agent_pool:
    container_registry_name: azurerm_container_registry
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_container_registry_cache_rule:
    container_registry_id: azurerm_container_registry.id
    credential_set_id: azurerm_container_registry_credential_set.id
  azurerm_container_registry_credential_set:
    authentication_credentials.password_secret_id: azurerm_key_vault_secret.versionless_id
    authentication_credentials.username_secret_id: azurerm_key_vault_secret.versionless_id
    container_registry_id: azurerm_container_registry.id
  azurerm_container_registry_scope_map:
    container_registry_name: azurerm_container_registry
  azurerm_container_registry_token:
    container_registry_name: azurerm_container_registry
    scope_map_id: azurerm_container_registry_scope_map.id
  azurerm_container_registry_token_password:
    container_registry_token_id: azurerm_container_registry_token.id
  azurerm_container_registry_webhook:
    registry_name: azurerm_container_registry

fields:
  azurerm_container_registry:
    asObject: [encryption, network_rule_set]
