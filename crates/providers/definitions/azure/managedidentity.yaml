group: managedidentity

kinds:
  azurerm_federated_identity_credential: FederatedIdentityCredential
  azurerm_user_assigned_identity: UserAssignedIdentity

externalNames:
  azurerm_federated_identity_credential:
    argument: name
    id: "{user_assigned_identity_id|parent_id}/federatedIdentityCredentials/{externalName}"

references:
  azurerm_federated_identity_credential:
    parent_id: azurerm_user_assigned_identity.id
    user_assigned_identity_id: azurerm_user_assigned_identity.id
