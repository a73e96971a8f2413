group: logic

kinds:
  azurerm_logic_*: "*"

versions:
  azurerm_logic_app_integration_account_batch_configuration: {cluster: v1beta2}
  azurerm_logic_app_trigger_recurrence: {cluster: v1beta2}
  azurerm_logic_app_workflow: {cluster: v1beta2}

externalNames:
  azurerm_logic_app_action_custom:
    argument: name
    id: "{logic_app_id}/actions/{externalName}"
  azurerm_logic_app_action_http:
    argument: name
    id: "{logic_app_id}/actions/{externalName}"
  azurerm_logic_app_integration_account_partner:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Logic/integrationAccounts/{integration_account_name}/partners/{externalName}"
  azurerm_logic_app_integration_account_schema:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Logic/integrationAccounts/{integration_account_name}/schemas/{externalName}"
  azurerm_logic_app_integration_account_session:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Logic/integrationAccounts/{integration_account_name}/sessions/{externalName}"
  azurerm_logic_app_trigger_custom:
    argument: name
    id: "{logic_app_id}/triggers/{externalName}"
  azurerm_logic_app_trigger_http_request:
    argument: name
    id: "{logic_app_id}/triggers/{externalName}"
  azurerm_logic_app_trigger_recurrence:
    argument: name
    id: "{logic_app_id}/triggers/{externalName}"
  azurerm_logic_app_workflow:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Logic/workflows/{externalName}"

references:
  azurerm_logic_app_action_custom:
    logic_app_id: azurerm_logic_app_workflow.id
  azurerm_logic_app_action_http:
    logic_app_id: azurerm_logic_app_workflow.id
  azurerm_logic_app_integration_account_batch_configuration:
    integration_account_name: azurerm_logic_app_integration_account.name
  azurerm_logic_app_integration_account_partner:
    integration_account_name: azurerm_logic_app_integration_account.name
  azurerm_logic_app_integration_account_schema:
    integration_account_name: azurerm_logic_app_integration_account.name
  azurerm_logic_app_integration_account_session:
    integration_account_name: azurerm_logic_app_integration_account.name
  azurerm_logic_app_trigger_custom:
    logic_app_id: azurerm_logic_app_workflow.id
  azurerm_logic_app_trigger_http_request:
    logic_app_id: azurerm_logic_app_workflow.id
  azurerm_logic_app_trigger_recurrence:
    logic_app_id: azurerm_logic_app_workflow.id
