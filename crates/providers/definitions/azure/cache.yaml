group: cache

kinds:
  azurerm_managed_redis_*: ManagedRedis*
  azurerm_redis_*: Redis*
  azurerm_managed_redis: ManagedRedis

versions:
  azurerm_redis_cache: {cluster: v1beta2}

externalNames:
  azurerm_managed_redis:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Cache/redisEnterprise/{externalName}"
  azurerm_managed_redis_access_policy_assignment:
    id: "{managed_redis_id}/databases/default/accessPolicyAssignments/{object_id}"
  azurerm_redis_cache:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Cache/redis/{externalName}"
  azurerm_redis_cache_access_policy:
    argument: name
    id: "{redis_cache_id}/accessPolicies/{externalName}"
  azurerm_redis_cache_access_policy_assignment:
    argument: name
    id: "{redis_cache_id}/accessPolicyAssignments/{externalName}"
  azurerm_redis_enterprise_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Cache/redisEnterprise/{externalName}"
  azurerm_redis_enterprise_database:
    argument: name
    id: "{cluster_id}/databases/{externalName}"
  azurerm_redis_firewall_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Cache/redis/{redis_cache_name}/firewallRules/{externalName}"
  azurerm_redis_linked_server:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Cache/redis/{target_redis_cache_name}/linkedServers/{linked_redis_cache_id[-1]}"

references:
  azurerm_managed_redis:
    customer_managed_key.key_vault_key_id: azurerm_key_vault_key.id
    customer_managed_key.user_assigned_identity_id: azurerm_user_assigned_identity.id
    identity.identity_ids: azurerm_user_assigned_identity.id
  azurerm_managed_redis_access_policy_assignment:
    managed_redis_id: azurerm_managed_redis.id
  azurerm_redis_cache_access_policy:
    redis_cache_id: azurerm_redis_cache.id
  azurerm_redis_cache_access_policy_assignment:
    redis_cache_id: azurerm_redis_cache.id
  azurerm_redis_enterprise_database:
    cluster_id: azurerm_redis_enterprise_cluster.id
  azurerm_redis_firewall_rule:
    redis_cache_name: azurerm_redis_cache
  azurerm_redis_linked_server:
    linked_redis_cache_id: azurerm_redis_cache.id
    target_redis_cache_name: azurerm_redis_cache
