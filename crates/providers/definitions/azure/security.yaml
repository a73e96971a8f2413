group: security

kinds:
  azurerm_iot_*: IOT*
  azurerm_security_*: Security*
  azurerm_advanced_threat_protection: AdvancedThreatProtection
  azurerm_security_center_storage_defender: StorageDefender

versions:
  azurerm_iot_security_device_group: {cluster: v1beta2}
  azurerm_iot_security_solution: {cluster: v1beta2}
  azurerm_security_center_assessment: {cluster: v1beta2}

externalNames:
  azurerm_iot_security_solution:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Security/iotSecuritySolutions/{externalName}"
  azurerm_security_center_auto_provisioning:
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.Security/autoProvisioningSettings/default"
  azurerm_security_center_contact:
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.Security/securityContacts/default1"
  azurerm_security_center_server_vulnerability_assessment_virtual_machine:
    id: "{virtual_machine_id}/providers/Microsoft.Security/serverVulnerabilityAssessments/Default"
  azurerm_security_center_workspace:
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.Security/workspaceSettings/default"

references:
  azurerm_iot_security_device_group:
    iothub_id: azurerm_iothub.id
  azurerm_iot_security_solution:
    iothub_ids: azurerm_iothub.id
  azurerm_security_center_assessment:
    assessment_policy_id: azurerm_security_center_assessment_policy.id
    target_resource_id: azurerm_linux_virtual_machine_scale_set.id
  azurerm_security_center_server_vulnerability_assessment_virtual_machine:
    virtual_machine_id: azurerm_linux_virtual_machine.id
  azurerm_security_center_workspace:
    workspace_id: azurerm_log_analytics_workspace.id
