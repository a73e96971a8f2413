group: sql

kinds:
  azurerm_mssql_*: MSSQL*

versions:
  azurerm_mssql_database: {cluster: v1beta2}
  azurerm_mssql_elasticpool: {cluster: v1beta2}
  azurerm_mssql_failover_group: {cluster: v1beta2}
  azurerm_mssql_managed_database: {cluster: v1beta2}
  azurerm_mssql_managed_instance: {cluster: v1beta2}
  azurerm_mssql_managed_instance_failover_group: {cluster: v1beta2}
  azurerm_mssql_managed_instance_vulnerability_assessment: {cluster: v1beta2}
  azurerm_mssql_server: {cluster: v1beta2}
  azurerm_mssql_server_vulnerability_assessment: {cluster: v1beta2}

externalNames:
  azurerm_mssql_database:
    argument: name
    id: "{server_id}/databases/{externalName}"
  azurerm_mssql_database_extended_auditing_policy:
    id: "{database_id}/extendedAuditingSettings/default"
  azurerm_mssql_elasticpool:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Sql/servers/{server_name}/elasticPools/{externalName}"
  azurerm_mssql_failover_group:
    argument: name
    id: "{server_id}/failoverGroups/{externalName}"
  azurerm_mssql_firewall_rule:
    argument: name
    id: "{server_id}/firewallRules/{externalName}"
  azurerm_mssql_job_credential:
    argument: name
    id: "{job_agent_id}/credentials/{externalName}"
  azurerm_mssql_managed_database:
    argument: name
    id: "{managed_instance_id}/databases/{externalName}"
  azurerm_mssql_managed_instance:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Sql/managedInstances/{externalName}"
  azurerm_mssql_managed_instance_active_directory_administrator:
    id: "{managed_instance_id}/administrators/activeDirectory"
  azurerm_mssql_managed_instance_failover_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{managed_instance_id[4]}/providers/Microsoft.Sql/locations/{location}/instanceFailoverGroups/{externalName}"
  azurerm_mssql_managed_instance_transparent_data_encryption:
    id: "{managed_instance_id}/encryptionProtector/current"
  azurerm_mssql_managed_instance_vulnerability_assessment:
    id: "{managed_instance_id}/vulnerabilityAssessments/Default"
  azurerm_mssql_outbound_firewall_rule:
    argument: name
    id: "{server_id}/outboundFirewallRules/{externalName}"
  azurerm_mssql_server:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Sql/servers/{externalName}"
  azurerm_mssql_server_dns_alias:
    argument: name
    id: "{mssql_server_id}/dnsAliases/{externalName}"
  azurerm_mssql_server_microsoft_support_auditing_policy:
    id: "{server_id}/devOpsAuditingSettings/default"
  azurerm_mssql_server_security_alert_policy:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Sql/servers/{server_name}/securityAlertPolicies/default"
  azurerm_mssql_server_transparent_data_encryption: {id: "{server_id}/encryptionProtector/current"}
  azurerm_mssql_virtual_network_rule:
    argument: name
    id: "{server_id}/virtualNetworkRules/{externalName}"

references:
  azurerm_mssql_database:
    creation_source_database_id: azurerm_mssql_database.id
    elastic_pool_id: azurerm_mssql_elasticpool.id
    identity.identity_ids: azurerm_user_assigned_identity.id
    server_id: azurerm_mssql_server.id
    transparent_data_encryption_key_vault_key_id: azurerm_key_vault_key.id
  azurerm_mssql_database_extended_auditing_policy:
    database_id: azurerm_mssql_database.id
    storage_endpoint: azurerm_storage_account.primary_blob_endpoint
  azurerm_mssql_database_vulnerability_assessment_rule_baseline:
    database_name: azurerm_mssql_database
    server_vulnerability_assessment_id: azurerm_mssql_server_vulnerability_assessment.id
  azurerm_mssql_elasticpool:
    server_name: azurerm_mssql_server
  azurerm_mssql_failover_group:
    databases: azurerm_mssql_database.id
    partner_server.id: azurerm_mssql_server.id
    server_id: azurerm_mssql_server.id
  azurerm_mssql_firewall_rule:
    server_id: azurerm_mssql_server.id
  azurerm_mssql_job_agent:
    database_id: azurerm_mssql_database.id
  azurerm_mssql_job_credential:
    job_agent_id: azurerm_mssql_job_agent.id
  azurerm_mssql_managed_database:
    managed_instance_id: azurerm_mssql_managed_instance.id
  azurerm_mssql_managed_instance:
    dns_zone_partner_id: azurerm_mssql_managed_instance.id
  azurerm_mssql_managed_instance_active_directory_administrator:
    managed_instance_id: azurerm_mssql_managed_instance.id
  azurerm_mssql_managed_instance_failover_group:
    managed_instance_id: azurerm_mssql_managed_instance.id
    partner_managed_instance_id: azurerm_mssql_managed_instance.id
  azurerm_mssql_managed_instance_transparent_data_encryption:
    key_vault_key_id: azurerm_key_vault_key.id
    managed_instance_id: azurerm_mssql_managed_instance.id
  azurerm_mssql_managed_instance_vulnerability_assessment:
    managed_instance_id: azurerm_mssql_managed_instance.id
  azurerm_mssql_outbound_firewall_rule:
    server_id: azurerm_mssql_server.id
  azurerm_mssql_server:
    azuread_administrator.login_username: azurerm_user_assigned_identity.name
    azuread_administrator.object_id: azurerm_user_assigned_identity.principal_id
    identity.identity_ids: azurerm_user_assigned_identity.id
    primary_user_assigned_identity_id: azurerm_user_assigned_identity.id
    transparent_data_encryption_key_vault_key_id: azurerm_key_vault_key.id
  azurerm_mssql_server_dns_alias:
    mssql_server_id: azurerm_mssql_server.id
  azurerm_mssql_server_microsoft_support_auditing_policy:
    blob_storage_endpoint: azurerm_storage_account.primary_blob_endpoint
    server_id: azurerm_mssql_server.id
  azurerm_mssql_server_security_alert_policy:
    server_name: azurerm_mssql_server
    storage_endpoint: azurerm_storage_account.primary_blob_endpoint
  azurerm_mssql_server_transparent_data_encryption:
    key_vault_key_id: azurerm_key_vault_key.id
    server_id: azurerm_mssql_server.id
  azurerm_mssql_server_vulnerability_assessment:
    server_security_alert_policy_id: azurerm_mssql_server_security_alert_policy.id
  azurerm_mssql_virtual_network_rule:
    server_id: azurerm_mssql_server.id

connection:
  azurerm_mssql_server:
    username: "{administrator_login}@{name}"
    password: "{administrator_login_password}"
    endpoint: "{fully_qualified_domain_name}"
