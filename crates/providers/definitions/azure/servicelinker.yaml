group: servicelinker

kinds:
  azurerm_spring_cloud_connection: SpringCloudConnection

versions:
  azurerm_spring_cloud_connection: {cluster: v1beta2}

references:
  azurerm_spring_cloud_connection:
    spring_cloud_id: azurerm_spring_cloud_java_deployment.id
    target_resource_id: azurerm_cosmosdb_sql_database.id
