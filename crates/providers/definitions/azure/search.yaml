group: search

kinds:
  azurerm_search_*: "*"

versions:
  azurerm_search_service: {cluster: v1beta2}

externalNames:
  azurerm_search_service:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Search/searchServices/{externalName}"
  azurerm_search_shared_private_link_service:
    argument: name
    id: "{search_service_id}/sharedPrivateLinkResources/{externalName}"

references:
  azurerm_search_shared_private_link_service:
    search_service_id: azurerm_search_service.id
    target_resource_id: azurerm_storage_account.id
