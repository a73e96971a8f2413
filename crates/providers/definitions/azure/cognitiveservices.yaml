group: cognitiveservices

kinds:
  azurerm_cognitive_*: "*"
  azurerm_ai_services: AIServices

versions:
  azurerm_cognitive_account: {cluster: v1beta2}
  azurerm_cognitive_deployment: {cluster: v1beta2}

externalNames:
  azurerm_ai_services:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.CognitiveServices/accounts/{externalName}"
  azurerm_cognitive_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.CognitiveServices/accounts/{externalName}"
  azurerm_cognitive_account_rai_blocklist:
    argument: name
    id: "{cognitive_account_id}/raiBlocklists/{externalName}"
  azurerm_cognitive_account_rai_policy:
    argument: name
    id: "{cognitive_account_id}/raiPolicies/{externalName}"
  azurerm_cognitive_deployment:
    argument: name
    id: "{cognitive_account_id}/deployments/{externalName}"

references:
  azurerm_ai_services:
    identity.identity_ids: azurerm_user_assigned_identity.id
    storage.identity_client_id: azurerm_user_assigned_identity.client_id
  azurerm_cognitive_account:
    identity.identity_ids: azurerm_user_assigned_identity.id
    storage.identity_client_id: azurerm_user_assigned_identity.client_id
  azurerm_cognitive_account_rai_blocklist:
    cognitive_account_id: azurerm_cognitive_account.id
  azurerm_cognitive_account_rai_policy:
    cognitive_account_id: azurerm_cognitive_account.id
  azurerm_cognitive_deployment:
    cognitive_account_id: azurerm_cognitive_account.id
