group: machinelearningservices

kinds:
  azurerm_ai_*: AI*
  azurerm_machine_learning_*: "*"
  azurerm_machine_learning_workspace_network_*: Workspace*

versions:
  azurerm_machine_learning_compute_cluster: {cluster: v1beta2}
  azurerm_machine_learning_compute_instance: {cluster: v1beta2}
  azurerm_machine_learning_synapse_spark: {cluster: v1beta2}
  azurerm_machine_learning_workspace: {cluster: v1beta2}

externalNames:
  azurerm_ai_foundry:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.MachineLearningServices/workspaces/{externalName}"
  azurerm_ai_foundry_project:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{ai_services_hub_id[4]}/providers/Microsoft.MachineLearningServices/workspaces/{externalName}"
  azurerm_machine_learning_compute_instance:
    argument: name
    id: "{machine_learning_workspace_id}/computes/{externalName}"
  azurerm_machine_learning_synapse_spark:
    argument: name
    id: "{machine_learning_workspace_id}/computes/{externalName}"
  azurerm_machine_learning_workspace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.MachineLearningServices/workspaces/{externalName}"
  azurerm_machine_learning_workspace_network_outbound_rule_fqdn:
    argument: name
    id: "{workspace_id}/outboundRules/{externalName}"
  azurerm_machine_learning_workspace_network_outbound_rule_private_endpoint:
    argument: name
    id: "{workspace_id}/outboundRules/{externalName}"
  azurerm_machine_learning_workspace_network_outbound_rule_service_tag:
    argument: name
    id: "{workspace_id}/outboundRules/{externalName}"

references:
  azurerm_ai_foundry:
    container_registry_id: azurerm_container_registry.id
    encryption.user_assigned_identity_id: azurerm_user_assigned_identity.id
    identity.identity_ids: azurerm_user_assigned_identity.id
    primary_user_assigned_identity: azurerm_user_assigned_identity.id
  azurerm_ai_foundry_project:
    ai_services_hub_id: azurerm_ai_foundry.id
    identity.identity_ids: azurerm_user_assigned_identity.id
    primary_user_assigned_identity: azurerm_user_assigned_identity.id
  azurerm_machine_learning_compute_cluster:
    machine_learning_workspace_id: azurerm_machine_learning_workspace.id
    subnet_resource_id: azurerm_subnet.id
  azurerm_machine_learning_compute_instance:
    machine_learning_workspace_id: azurerm_machine_learning_workspace.id
    subnet_resource_id: azurerm_subnet.id
  azurerm_machine_learning_synapse_spark:
    machine_learning_workspace_id: azurerm_machine_learning_workspace.id
    synapse_spark_pool_id: azurerm_synapse_spark_pool.id
  azurerm_machine_learning_workspace:
    encryption.key_id: azurerm_key_vault_key.id
    encryption.user_assigned_identity_id: azurerm_user_assigned_identity.id
    identity.identity_ids: azurerm_user_assigned_identity.id
    primary_user_assigned_identity: azurerm_user_assigned_identity.id
  azurerm_machine_learning_workspace_network_outbound_rule_fqdn:
    workspace_id: azurerm_machine_learning_workspace.id
  azurerm_machine_learning_workspace_network_outbound_rule_private_endpoint:
    service_resource_id: azurerm_storage_account.id
    workspace_id: azurerm_machine_learning_workspace.id
  azurerm_machine_learning_workspace_network_outbound_rule_service_tag:
    workspace_id: azurerm_machine_learning_workspace.id
