group: authorization

kinds:
  azurerm_management_*: Management*
  azurerm_pim_*: Pim*
  azurerm_policy_*: Policy*
  azurerm_resource_*: Resource*
  azurerm_role_*: Role*
  azurerm_subscription_*: Subscription*
  azurerm_kubernetes_cluster_trusted_access_role_binding: TrustedAccessRoleBinding
  azurerm_marketplace_role_assignment: MarketplaceRoleAssignment

versions:
  azurerm_resource_group_policy_assignment: {cluster: v1beta2}
  azurerm_resource_policy_assignment: {cluster: v1beta2}
  azurerm_subscription_policy_assignment: {cluster: v1beta2}

externalNames:
  azurerm_kubernetes_cluster_trusted_access_role_binding:
    argument: name
    id: "{kubernetes_cluster_id}/trustedAccessRoleBindings/{externalName}"
  azurerm_management_group_policy_assignment:
    argument: name
    id: "{management_group_id}/providers/Microsoft.Authorization/policyAssignments/{externalName}"
  azurerm_management_group_policy_exemption:
    argument: name
    id: "{management_group_id}/providers/Microsoft.Authorization/policyExemptions/{externalName}"
  azurerm_policy_definition:
    argument: name
    id: "{management_group_id}/providers/Microsoft.Authorization/policyDefinitions/{externalName} || /subscriptions/{provider.subscription_id}/providers/Microsoft.Authorization/policyDefinitions/{externalName}"
  azurerm_policy_set_definition:
    argument: name
    id: "{management_group_id}/providers/Microsoft.Authorization/policySetDefinitions/{externalName} || /subscriptions/{provider.subscription_id}/providers/Microsoft.Authorization/policySetDefinitions/{externalName}"
  azurerm_resource_group_policy_assignment:
    argument: name
    id: "{resource_group_id}/providers/Microsoft.Authorization/policyAssignments/{externalName}"
  azurerm_resource_group_policy_exemption:
    argument: name
    id: "{resource_group_id}/providers/Microsoft.Authorization/policyExemptions/{externalName}"
  azurerm_subscription_policy_assignment:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.Authorization/policyAssignments/{externalName}"
  azurerm_subscription_policy_exemption:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.Authorization/policyExemptions/{externalName}"

references:
  azurerm_kubernetes_cluster_trusted_access_role_binding:
    kubernetes_cluster_id: azurerm_kubernetes_cluster.id
    source_resource_id: azurerm_machine_learning_workspace.id
  azurerm_management_group_policy_assignment:
    management_group_id: azurerm_management_group.id
    policy_definition_id: azurerm_policy_definition.id
  azurerm_management_group_policy_exemption:
    management_group_id: azurerm_management_group.id
    policy_assignment_id: azurerm_management_group_policy_assignment.id
  azurerm_management_lock:
    scope: azurerm_resource_group.id
  azurerm_pim_active_role_assignment:
    scope: azurerm_management_group.id
  azurerm_pim_eligible_role_assignment:
    scope: azurerm_management_group.id
  azurerm_policy_definition:
    management_group_id: azurerm_management_group.id
  azurerm_policy_set_definition:
    management_group_id: azurerm_management_group.id
  azurerm_resource_group_policy_assignment:
    policy_definition_id: azurerm_policy_definition.id
    resource_group_id: azurerm_resource_group.id
  azurerm_resource_group_policy_exemption:
    policy_assignment_id: azurerm_resource_group_policy_assignment.id
    resource_group_id: azurerm_resource_group.id
  azurerm_resource_policy_assignment:
    policy_definition_id: azurerm_policy_definition.id
  azurerm_resource_policy_exemption:
    policy_assignment_id: azurerm_resource_policy_assignment.id
    resource_id: azurerm_resource_policy_assignment.resource_id
  azurerm_role_assignment:
    role_definition_id: azurerm_role_definition.role_definition_resource_id
  azurerm_role_definition:
    assignable_scopes: azurerm_management_group.id
    scope: azurerm_management_group.id
  azurerm_role_management_policy:
    role_definition_id: azurerm_role_definition.id
    scope: azurerm_resource_group.id
  azurerm_subscription_policy_assignment:
    policy_definition_id: azurerm_policy_definition.id
  azurerm_subscription_policy_exemption:
    policy_assignment_id: azurerm_subscription_policy_assignment.id
