group: resources

kinds:
  azurerm_resource_deployment_*: ResourceDeployment*
  azurerm_management_group_template_deployment: ManagementGroupTemplateDeployment
  azurerm_resource_group_template_deployment: ResourceGroupTemplateDeployment
  azurerm_subscription_template_deployment: SubscriptionTemplateDeployment
  azurerm_tenant_template_deployment: TenantTemplateDeployment

plurals:
  azurerm_resource_deployment_script_azure_cli: resourcedeploymentscriptazureclicli

versions:
  azurerm_resource_deployment_script_azure_cli: {cluster: v1beta2}
  azurerm_resource_deployment_script_azure_power_shell: {cluster: v1beta2}

externalNames:
  azurerm_resource_group_template_deployment:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Resources/deployments/{externalName}"
  azurerm_subscription_template_deployment:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.Resources/deployments/{externalName}"

references:
  azurerm_resource_deployment_script_azure_cli:
    identity.identity_ids: azurerm_user_assigned_identity.id
  azurerm_resource_deployment_script_azure_power_shell:
    identity.identity_ids: azurerm_user_assigned_identity.id
