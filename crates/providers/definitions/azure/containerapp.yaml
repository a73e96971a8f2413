group: containerapp

kinds:
  azurerm_container_app_*: "*"
  azurerm_container_app: ContainerApp
  azurerm_container_app_job: ContainerJob

versions:
  azurerm_container_app: {cluster: v1beta2}

externalNames:
  azurerm_container_app:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.App/containerApps/{externalName}"
  azurerm_container_app_custom_domain:
    argument: name
    id: "{container_app_id}/customDomainName/{externalName}"
  azurerm_container_app_environment:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.App/managedEnvironments/{externalName}"
  azurerm_container_app_environment_certificate:
    argument: name
    id: "{container_app_environment_id}/certificates/{externalName}"
  azurerm_container_app_environment_dapr_component:
    argument: name
    id: "{container_app_environment_id}/daprComponents/{externalName}"
  azurerm_container_app_environment_storage:
    argument: name
    id: "{container_app_environment_id}/storages/{externalName}"
  azurerm_container_app_job:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.App/jobs/{externalName}"

references:
  azurerm_container_app:
    container_app_environment_id: azurerm_container_app_environment.id
  azurerm_container_app_custom_domain:
    container_app_environment_certificate_id: azurerm_container_app_environment_certificate.id
    container_app_id: azurerm_container_app.id
  azurerm_container_app_environment:
    infrastructure_resource_group_name: azurerm_resource_group
    infrastructure_subnet_id: azurerm_subnet.id
    log_analytics_workspace_id: azurerm_log_analytics_workspace.id
  azurerm_container_app_environment_certificate:
    certificate_key_vault.identity: azurerm_user_assigned_identity.id
    certificate_key_vault.key_vault_secret_id: azurerm_key_vault_certificate.versionless_secret_id
    container_app_environment_id: azurerm_container_app_environment.id
  azurerm_container_app_environment_custom_domain:
    container_app_environment_id: azurerm_container_app_environment.id
  azurerm_container_app_environment_dapr_component:
    container_app_environment_id: azurerm_container_app_environment.id
  azurerm_container_app_environment_storage:
    account_name: azurerm_storage_account
    container_app_environment_id: azurerm_container_app_environment.id
    share_name: azurerm_storage_share
  azurerm_container_app_job:
    container_app_environment_id: azurerm_container_app_environment.id
    identity.identity_ids: azurerm_user_assigned_identity.id
    secret.key_vault_secret_id: azurerm_key_vault_secret.id

fields:
  azurerm_container_app:
    secret: [secret.name]
