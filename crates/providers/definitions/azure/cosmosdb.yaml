group: cosmosdb

kinds:
  azurerm_cosmosdb_*: "*"
  azurerm_mongo_*: Mongo*

versions:
  azurerm_cosmosdb_account: {cluster: v1beta2}
  azurerm_cosmosdb_cassandra_cluster: {cluster: v1beta2}
  azurerm_cosmosdb_cassandra_keyspace: {cluster: v1beta2}
  azurerm_cosmosdb_cassandra_table: {cluster: v1beta2}
  azurerm_cosmosdb_gremlin_database: {cluster: v1beta2}
  azurerm_cosmosdb_gremlin_graph: {cluster: v1beta2}
  azurerm_cosmosdb_mongo_collection: {cluster: v1beta2}
  azurerm_cosmosdb_mongo_database: {cluster: v1beta2}
  azurerm_cosmosdb_sql_container: {cluster: v1beta2}
  azurerm_cosmosdb_sql_database: {cluster: v1beta2}
  azurerm_cosmosdb_table: {cluster: v1beta2}

externalNames:
  azurerm_cosmosdb_account:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{externalName}"
  azurerm_cosmosdb_cassandra_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/cassandraClusters/{externalName}"
  azurerm_cosmosdb_cassandra_datacenter:
    argument: name
    id: "{cassandra_cluster_id}/dataCenters/{externalName}"
  azurerm_cosmosdb_cassandra_keyspace:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/cassandraKeyspaces/{externalName}"
  azurerm_cosmosdb_cassandra_table:
    argument: name
    id: "{cassandra_keyspace_id}/tables/{externalName}"
  azurerm_cosmosdb_gremlin_database:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/gremlinDatabases/{externalName}"
  azurerm_cosmosdb_gremlin_graph:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/gremlinDatabases/{database_name}/graphs/{externalName}"
  azurerm_cosmosdb_mongo_collection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/mongodbDatabases/{database_name}/collections/{externalName}"
  azurerm_cosmosdb_mongo_database:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/mongodbDatabases/{externalName}"
  azurerm_cosmosdb_mongo_role_definition:
    argument: role_name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{cosmos_mongo_database_id[4]}/providers/Microsoft.DocumentDB/databaseAccounts/{cosmos_mongo_database_id[8]}/mongodbRoleDefinitions/{cosmos_mongo_database_id[-1]}.{externalName}"
  azurerm_cosmosdb_mongo_user_definition:
    argument: username
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{cosmos_mongo_database_id[4]}/providers/Microsoft.DocumentDB/databaseAccounts/{cosmos_mongo_database_id[8]}/mongodbUserDefinitions/{cosmos_mongo_database_id[-1]}.{externalName}"
  azurerm_cosmosdb_sql_container:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/sqlDatabases/{database_name}/containers/{externalName}"
  azurerm_cosmosdb_sql_database:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/sqlDatabases/{externalName}"
  azurerm_cosmosdb_sql_dedicated_gateway: {id: "{cosmosdb_account_id}/services/SqlDedicatedGateway"}
  azurerm_cosmosdb_sql_function:
    argument: name
    id: "{container_id}/userDefinedFunctions/{externalName}"
  azurerm_cosmosdb_sql_stored_procedure:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/sqlDatabases/{database_name}/containers/{container_name}/storedProcedures/{externalName}"
  azurerm_cosmosdb_sql_trigger:
    argument: name
    id: "{container_id}/triggers/{externalName}"
  azurerm_cosmosdb_table:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/databaseAccounts/{account_name}/tables/{externalName}"
  azurerm_mongo_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DocumentDB/mongoClusters/{externalName}"

references:
  azurerm_cosmosdb_account:
    identity.identity_ids: azurerm_user_assigned_identity.id
    restore.source_cosmosdb_account_id: azurerm_cosmosdb_account.id
  azurerm_cosmosdb_cassandra_cluster:
    delegated_management_subnet_id: azurerm_subnet.id
  azurerm_cosmosdb_cassandra_datacenter:
    cassandra_cluster_id: azurerm_cosmosdb_cassandra_cluster.id
    delegated_management_subnet_id: azurerm_subnet.id
  azurerm_cosmosdb_cassandra_keyspace:
    account_name: azurerm_cosmosdb_account
  azurerm_cosmosdb_cassandra_table:
    cassandra_keyspace_id: azurerm_cosmosdb_cassandra_keyspace.id
  azurerm_cosmosdb_gremlin_database:
    account_name: azurerm_cosmosdb_account
  azurerm_cosmosdb_gremlin_graph:
    account_name: azurerm_cosmosdb_account
    database_name: azurerm_cosmosdb_gremlin_database
  azurerm_cosmosdb_mongo_collection:
    account_name: azurerm_cosmosdb_account
    database_name: azurerm_cosmosdb_mongo_database
  azurerm_cosmosdb_mongo_database:
    account_name: azurerm_cosmosdb_account
  azurerm_cosmosdb_mongo_role_definition:
    cosmos_mongo_database_id: azurerm_cosmosdb_mongo_database.id
  azurerm_cosmosdb_mongo_user_definition:
    cosmos_mongo_database_id: azurerm_cosmosdb_mongo_database.id
  azurerm_cosmosdb_sql_container:
    account_name: azurerm_cosmosdb_account
    database_name: azurerm_cosmosdb_sql_database
  azurerm_cosmosdb_sql_database:
    account_name: azurerm_cosmosdb_account
  azurerm_cosmosdb_sql_dedicated_gateway:
    cosmosdb_account_id: azurerm_cosmosdb_account.id
  azurerm_cosmosdb_sql_function:
    container_id: azurerm_cosmosdb_sql_container.id
  azurerm_cosmosdb_sql_role_assignment:
    account_name: azurerm_cosmosdb_account
    role_definition_id: azurerm_cosmosdb_sql_role_definition.id
    scope: azurerm_cosmosdb_account.id
  azurerm_cosmosdb_sql_role_definition:
    account_name: azurerm_cosmosdb_account
  azurerm_cosmosdb_sql_stored_procedure:
    account_name: azurerm_cosmosdb_account
    container_name: azurerm_cosmosdb_sql_container
    database_name: azurerm_cosmosdb_sql_database
  azurerm_cosmosdb_sql_trigger:
    container_id: azurerm_cosmosdb_sql_container.id
  azurerm_cosmosdb_table:
    account_name: azurerm_cosmosdb_account
  azurerm_mongo_cluster:
    source_location: azurerm_mongo_cluster.location
    source_server_id: azurerm_mongo_cluster.id
