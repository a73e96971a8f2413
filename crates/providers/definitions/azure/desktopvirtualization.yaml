group: desktopvirtualization

kinds:
  azurerm_virtual_desktop_*: VirtualDesktop*

plurals:
  azurerm_virtual_desktop_host_pool_registration_info: virtualdesktophostpoolregistrationinfoes

externalNames:
  azurerm_virtual_desktop_application_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DesktopVirtualization/applicationGroups/{externalName}"
  azurerm_virtual_desktop_host_pool:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DesktopVirtualization/hostPools/{externalName}"
  azurerm_virtual_desktop_workspace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DesktopVirtualization/workspaces/{externalName}"

references:
  azurerm_virtual_desktop_application_group:
    host_pool_id: azurerm_virtual_desktop_host_pool.id
  azurerm_virtual_desktop_host_pool_registration_info:
    hostpool_id: azurerm_virtual_desktop_host_pool.id
  azurerm_virtual_desktop_workspace_application_group_association:
    application_group_id: azurerm_virtual_desktop_application_group.id
    workspace_id: azurerm_virtual_desktop_workspace.id
