group: synapse

kinds:
  azurerm_synapse_*: "*"

versions:
  azurerm_synapse_linked_service: {cluster: v1beta2}
  azurerm_synapse_spark_pool: {cluster: v1beta2}
  azurerm_synapse_sql_pool: {cluster: v1beta2}
  azurerm_synapse_workspace: {cluster: v1beta2}
  azurerm_synapse_workspace_vulnerability_assessment: {cluster: v1beta2}

externalNames:
  azurerm_synapse_firewall_rule:
    argument: name
    id: "{synapse_workspace_id}/firewallRules/{externalName}"
  azurerm_synapse_integration_runtime_azure:
    argument: name
    id: "{synapse_workspace_id}/integrationRuntimes/{externalName}"
  azurerm_synapse_integration_runtime_self_hosted:
    argument: name
    id: "{synapse_workspace_id}/integrationRuntimes/{externalName}"
  azurerm_synapse_linked_service:
    argument: name
    id: "{synapse_workspace_id}/linkedServices/{externalName}"
  azurerm_synapse_private_link_hub:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Synapse/privateLinkHubs/{externalName}"
  azurerm_synapse_spark_pool:
    argument: name
    id: "{synapse_workspace_id}/bigDataPools/{externalName}"
  azurerm_synapse_sql_pool:
    argument: name
    id: "{synapse_workspace_id}/sqlPools/{externalName}"
  azurerm_synapse_sql_pool_extended_auditing_policy:
    id: "{sql_pool_id}/extendedAuditingSettings/default"
  azurerm_synapse_sql_pool_security_alert_policy:
    id: "{sql_pool_id}/securityAlertPolicies/default"
  azurerm_synapse_sql_pool_workload_classifier:
    argument: name
    id: "{workload_group_id}/workloadClassifiers/{externalName}"
  azurerm_synapse_sql_pool_workload_group:
    argument: name
    id: "{sql_pool_id}/workloadGroups/{externalName}"
  azurerm_synapse_workspace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Synapse/workspaces/{externalName}"
  azurerm_synapse_workspace_aad_admin: {id: "{synapse_workspace_id}/administrators/{externalName}"}
  azurerm_synapse_workspace_extended_auditing_policy:
    id: "{synapse_workspace_id}/extendedAuditingSettings/default"
  azurerm_synapse_workspace_security_alert_policy:
    id: "{synapse_workspace_id}/securityAlertPolicies/Default"

references:
  azurerm_synapse_linked_service:
    integration_runtime.name: azurerm_synapse_integration_runtime_azure
  azurerm_synapse_managed_private_endpoint:
    target_resource_id: azurerm_storage_account.id
  azurerm_synapse_sql_pool_extended_auditing_policy:
    sql_pool_id: azurerm_synapse_sql_pool.id
    storage_endpoint: azurerm_storage_account.primary_blob_endpoint
  azurerm_synapse_sql_pool_security_alert_policy:
    sql_pool_id: azurerm_synapse_sql_pool.id
    storage_endpoint: azurerm_storage_account.primary_blob_endpoint
  azurerm_synapse_sql_pool_workload_classifier:
    workload_group_id: azurerm_synapse_sql_pool_workload_group.id
  azurerm_synapse_sql_pool_workload_group:
    sql_pool_id: azurerm_synapse_sql_pool.id
  azurerm_synapse_workspace:
    compute_subnet_id: azurerm_subnet.id
    customer_managed_key.key_versionless_id: azurerm_key_vault_key.versionless_id
    managed_resource_group_name: azurerm_resource_group
    storage_data_lake_gen2_filesystem_id: azurerm_storage_data_lake_gen2_filesystem.id
  azurerm_synapse_workspace_extended_auditing_policy:
    storage_endpoint: azurerm_storage_account.primary_blob_endpoint
  azurerm_synapse_workspace_security_alert_policy:
    storage_endpoint: azurerm_storage_account.primary_blob_endpoint
  azurerm_synapse_workspace_vulnerability_assessment:
    workspace_security_alert_policy_id: azurerm_synapse_workspace_security_alert_policy.id
