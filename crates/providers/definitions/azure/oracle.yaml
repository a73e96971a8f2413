group: oracle

kinds:
  azurerm_oracle_*: "*"

externalNames:
  azurerm_oracle_autonomous_database:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Oracle.Database/autonomousDatabases/{externalName}"
  azurerm_oracle_autonomous_database_backup:
    argument: name
    id: "{autonomous_database_id}/autonomousDatabaseBackups/{externalName}"
  azurerm_oracle_autonomous_database_clone_from_backup:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Oracle.Database/autonomousDatabases/{externalName}"
  azurerm_oracle_autonomous_database_clone_from_database:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Oracle.Database/autonomousDatabases/{externalName}"

references:
  azurerm_oracle_autonomous_database_backup:
    autonomous_database_id: azurerm_oracle_autonomous_database.id
  azurerm_oracle_autonomous_database_clone_from_backup:
    source_autonomous_database_id: azurerm_oracle_autonomous_database.id
  azurerm_oracle_autonomous_database_clone_from_database:
    source_autonomous_database_id: azurerm_oracle_autonomous_database.id
