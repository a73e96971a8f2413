group: devopsinfrastructure

kinds:
  azurerm_managed_devops_pool: ManagedDevopsPool

externalNames:
  azurerm_managed_devops_pool:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DevOpsInfrastructure/pools/{externalName}"

references:
  azurerm_managed_devops_pool:
    dev_center_project_id: azurerm_dev_center_project.id
