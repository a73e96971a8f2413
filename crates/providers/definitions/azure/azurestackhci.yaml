group: azurestackhci

kinds:
  azurerm_stack_hci_*: "*"

externalNames:
  azurerm_stack_hci_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.AzureStackHCI/clusters/{externalName}"
