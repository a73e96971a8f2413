group: datamigration

kinds:
  azurerm_database_*: Database*

externalNames:
  azurerm_database_migration_project:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataMigration/services/{service_name}/projects/{externalName}"
  azurerm_database_migration_service:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataMigration/services/{externalName}"

references:
  azurerm_database_migration_project:
    service_name: azurerm_database_migration_service.name
