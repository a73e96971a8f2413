group: storagecache

kinds:
  azurerm_hpc_*: HPC*
  azurerm_managed_lustre_*: Lustre*

versions:
  azurerm_hpc_cache: {cluster: v1beta2}

externalNames:
  azurerm_hpc_cache:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StorageCache/caches/{externalName}"
  azurerm_hpc_cache_access_policy:
    argument: name
    id: "{hpc_cache_id}/cacheAccessPolicies/{externalName}"
  azurerm_hpc_cache_blob_nfs_target:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StorageCache/caches/{cache_name}/storageTargets/{externalName}"
  azurerm_hpc_cache_blob_target:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StorageCache/caches/{cache_name}/storageTargets/{externalName}"
  azurerm_hpc_cache_nfs_target:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StorageCache/caches/{cache_name}/storageTargets/{externalName}"

references:
  azurerm_hpc_cache_access_policy:
    hpc_cache_id: azurerm_hpc_cache.id
  azurerm_hpc_cache_blob_nfs_target:
    cache_name: azurerm_hpc_cache
  azurerm_hpc_cache_blob_target:
    cache_name: azurerm_hpc_cache
    storage_container_id: azurerm_storage_container.id
  azurerm_hpc_cache_nfs_target:
    cache_name: azurerm_hpc_cache
