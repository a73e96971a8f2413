group: management

kinds:
  azurerm_management_group: ManagementGroup
  azurerm_management_group_subscription_association: ManagementGroupSubscriptionAssociation

externalNames:
  azurerm_management_group:
    argument: name
    id: "/providers/Microsoft.Management/managementGroups/{externalName}"
  azurerm_management_group_subscription_association: {unverified: true}

references:
  azurerm_management_group:
    parent_management_group_id: azurerm_management_group.id
  azurerm_management_group_subscription_association:
    management_group_id: azurerm_management_group.id
    subscription_id: azurerm_subscription.id
