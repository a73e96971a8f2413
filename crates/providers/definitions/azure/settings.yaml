# A kind that cannot be tagged counts as a setting, unless deleting one of its objects loses data or
# identities. The exceptions are model-labelled, among the kinds whose ID follows from the spec.
format: 1

lifecycle:
  "*": {settingWithout: tags}
  azurerm_api_management_api: {setting: false}
  azurerm_api_management_certificate: {setting: false}
  azurerm_api_management_product: {setting: false}
  azurerm_api_management_user: {setting: false}
  azurerm_automation_credential: {setting: false}
  azurerm_cosmosdb_cassandra_datacenter: {setting: false}
  azurerm_cosmosdb_cassandra_keyspace: {setting: false}
  azurerm_cosmosdb_cassandra_table: {setting: false}
  azurerm_cosmosdb_gremlin_database: {setting: false}
  azurerm_cosmosdb_gremlin_graph: {setting: false}
  azurerm_cosmosdb_mongo_collection: {setting: false}
  azurerm_cosmosdb_mongo_database: {setting: false}
  azurerm_cosmosdb_sql_container: {setting: false}
  azurerm_cosmosdb_sql_database: {setting: false}
  azurerm_cosmosdb_table: {setting: false}
  azurerm_data_factory_data_flow: {setting: false}
  azurerm_data_factory_pipeline: {setting: false}
  azurerm_data_protection_backup_instance_*: {setting: false}
  azurerm_data_share: {setting: false}
  azurerm_eventgrid_domain_topic: {setting: false}
  azurerm_eventhub: {setting: false}
  azurerm_kusto_database: {setting: false}
  azurerm_management_group: {setting: false}
  azurerm_mysql_flexible_database: {setting: false}
  azurerm_netapp_snapshot: {setting: false}
  azurerm_oracle_autonomous_database_backup: {setting: false}
  azurerm_postgresql_database: {setting: false}
  azurerm_postgresql_flexible_server_database: {setting: false}
  azurerm_redis_enterprise_database: {setting: false}
  azurerm_sentinel_watchlist: {setting: false}
  azurerm_servicebus_queue: {setting: false}
  azurerm_servicebus_subscription: {setting: false}
  azurerm_servicebus_topic: {setting: false}
  azurerm_spring_cloud_app: {setting: false}
  azurerm_storage_account_local_user: {setting: false}
  azurerm_storage_blob: {setting: false}
  azurerm_storage_container: {setting: false}
  azurerm_storage_data_lake_gen2_filesystem: {setting: false}
  azurerm_storage_encryption_scope: {setting: false}
  azurerm_storage_queue: {setting: false}
  azurerm_storage_share: {setting: false}
  azurerm_subnet: {setting: false}
