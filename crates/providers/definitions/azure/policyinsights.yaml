group: policyinsights

kinds:
  azurerm_management_group_policy_remediation: ManagementGroupPolicyRemediation
  azurerm_resource_group_policy_remediation: ResourceGroupPolicyRemediation
  azurerm_resource_policy_remediation: ResourcePolicyRemediation
  azurerm_subscription_policy_remediation: SubscriptionPolicyRemediation

externalNames:
  azurerm_subscription_policy_remediation:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.PolicyInsights/remediations/{externalName}"

references:
  azurerm_resource_policy_remediation:
    policy_assignment_id: azurerm_resource_group_policy_assignment.id
    resource_id: azurerm_virtual_network.id
  azurerm_subscription_policy_remediation:
    policy_assignment_id: azurerm_subscription_policy_assignment.id
