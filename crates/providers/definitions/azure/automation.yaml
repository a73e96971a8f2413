group: automation

kinds:
  azurerm_automation_*: "*"

versions:
  azurerm_automation_account: {cluster: v1beta2}
  azurerm_automation_module: {cluster: v1beta2}
  azurerm_automation_runbook: {cluster: v1beta2}
  azurerm_automation_schedule: {cluster: v1beta2}

externalNames:
  azurerm_automation_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{externalName}"
  azurerm_automation_connection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/connections/{externalName}"
  azurerm_automation_connection_classic_certificate:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/connections/{externalName}"
  azurerm_automation_credential:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/credentials/{externalName}"
  azurerm_automation_module:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/modules/{externalName}"
  azurerm_automation_schedule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/schedules/{externalName}"
  azurerm_automation_variable_bool:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/variables/{externalName}"
  azurerm_automation_variable_datetime:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/variables/{externalName}"
  azurerm_automation_variable_int:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/variables/{externalName}"
  azurerm_automation_variable_string:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Automation/automationAccounts/{automation_account_name}/variables/{externalName}"

references:
  azurerm_automation_webhook:
    runbook_name: azurerm_automation_runbook.name
