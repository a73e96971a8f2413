group: appplatform

kinds:
  azurerm_spring_*: Spring*

versions:
  azurerm_spring_cloud_api_portal: {cluster: v1beta2}
  azurerm_spring_cloud_app: {cluster: v1beta2}
  azurerm_spring_cloud_build_deployment: {cluster: v1beta2}
  azurerm_spring_cloud_build_pack_binding: {cluster: v1beta2}
  azurerm_spring_cloud_builder: {cluster: v1beta2}
  azurerm_spring_cloud_container_deployment: {cluster: v1beta2}
  azurerm_spring_cloud_customized_accelerator: {cluster: v1beta2}
  azurerm_spring_cloud_dev_tool_portal: {cluster: v1beta2}
  azurerm_spring_cloud_gateway: {cluster: v1beta2}
  azurerm_spring_cloud_java_deployment: {cluster: v1beta2}
  azurerm_spring_cloud_service: {cluster: v1beta2}

externalNames:
  azurerm_spring_cloud_api_portal:
    argument: name
    id: "{spring_cloud_service_id}/apiPortals/{externalName}"
  azurerm_spring_cloud_app:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.AppPlatform/spring/{service_name}/apps/{externalName}"
  azurerm_spring_cloud_app_cosmosdb_association:
    argument: name
    id: "{spring_cloud_app_id}/bindings/{externalName}"
  azurerm_spring_cloud_app_mysql_association:
    argument: name
    id: "{spring_cloud_app_id}/bindings/{externalName}"
  azurerm_spring_cloud_app_redis_association:
    argument: name
    id: "{spring_cloud_app_id}/bindings/{externalName}"
  azurerm_spring_cloud_build_deployment:
    argument: name
    id: "{spring_cloud_app_id}/deployments/{externalName}"
  azurerm_spring_cloud_build_pack_binding:
    argument: name
    id: "{spring_cloud_builder_id}/buildPackBindings/{externalName}"
  azurerm_spring_cloud_certificate:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.AppPlatform/spring/{service_name}/certificates/{externalName}"
  azurerm_spring_cloud_configuration_service:
    argument: name
    id: "{spring_cloud_service_id}/configurationServices/{externalName}"
  azurerm_spring_cloud_container_deployment:
    argument: name
    id: "{spring_cloud_app_id}/deployments/{externalName}"
  azurerm_spring_cloud_customized_accelerator:
    argument: name
    id: "{spring_cloud_accelerator_id}/customizedAccelerators/{externalName}"
  azurerm_spring_cloud_gateway:
    argument: name
    id: "{spring_cloud_service_id}/gateways/{externalName}"
  azurerm_spring_cloud_java_deployment:
    argument: name
    id: "{spring_cloud_app_id}/deployments/{externalName}"
  azurerm_spring_cloud_service:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.AppPlatform/spring/{externalName}"
  azurerm_spring_cloud_storage:
    argument: name
    id: "{spring_cloud_service_id}/storages/{externalName}"

references:
  azurerm_spring_cloud_accelerator:
    spring_cloud_service_id: azurerm_spring_cloud_service.id
  azurerm_spring_cloud_active_deployment:
    deployment_name: azurerm_spring_cloud_java_deployment
    spring_cloud_app_id: azurerm_spring_cloud_app.id
  azurerm_spring_cloud_api_portal:
    gateway_ids: azurerm_spring_cloud_gateway.id
    spring_cloud_service_id: azurerm_spring_cloud_service.id
  azurerm_spring_cloud_api_portal_custom_domain:
    spring_cloud_api_portal_id: azurerm_spring_cloud_api_portal.id
  azurerm_spring_cloud_app:
    service_name: azurerm_spring_cloud_service
  azurerm_spring_cloud_app_cosmosdb_association:
    cosmosdb_access_key: azurerm_cosmosdb_account.primary_key
    cosmosdb_account_id: azurerm_cosmosdb_account.id
    spring_cloud_app_id: azurerm_spring_cloud_app.id
  azurerm_spring_cloud_app_mysql_association:
    database_name: azurerm_mysql_flexible_database
    mysql_server_id: azurerm_mysql_flexible_server.id
    spring_cloud_app_id: azurerm_spring_cloud_app.id
    username: azurerm_mysql_flexible_server.administrator_login
  azurerm_spring_cloud_app_redis_association:
    redis_access_key: azurerm_redis_cache.primary_access_key
    redis_cache_id: azurerm_redis_cache.id
    spring_cloud_app_id: azurerm_spring_cloud_app.id
  azurerm_spring_cloud_build_deployment:
    spring_cloud_app_id: azurerm_spring_cloud_app.id
  azurerm_spring_cloud_build_pack_binding:
    spring_cloud_builder_id: azurerm_spring_cloud_builder.id
  azurerm_spring_cloud_builder:
    spring_cloud_service_id: azurerm_spring_cloud_service.id
  azurerm_spring_cloud_certificate:
    key_vault_certificate_id: azurerm_key_vault_certificate.id
    service_name: azurerm_spring_cloud_service
  azurerm_spring_cloud_configuration_service:
    spring_cloud_service_id: azurerm_spring_cloud_service.id
  azurerm_spring_cloud_container_deployment:
    spring_cloud_app_id: azurerm_spring_cloud_app.id
  azurerm_spring_cloud_custom_domain:
    spring_cloud_app_id: azurerm_spring_cloud_app.id
  azurerm_spring_cloud_customized_accelerator:
    spring_cloud_accelerator_id: azurerm_spring_cloud_accelerator.id
  azurerm_spring_cloud_dev_tool_portal:
    spring_cloud_service_id: azurerm_spring_cloud_service.id
  azurerm_spring_cloud_gateway:
    spring_cloud_service_id: azurerm_spring_cloud_service.id
  azurerm_spring_cloud_gateway_custom_domain:
    spring_cloud_gateway_id: azurerm_spring_cloud_gateway.id
  azurerm_spring_cloud_java_deployment:
    spring_cloud_app_id: azurerm_spring_cloud_app.id
  azurerm_spring_cloud_service:
    network.app_subnet_id: azurerm_subnet.id
    network.service_runtime_subnet_id: azurerm_subnet.id
    trace.connection_string: azurerm_application_insights.connection_string
  azurerm_spring_cloud_storage:
    spring_cloud_service_id: azurerm_spring_cloud_service.id
    storage_account_key: azurerm_storage_account.primary_access_key
    storage_account_name: azurerm_storage_account
