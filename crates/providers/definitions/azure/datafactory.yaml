group: datafactory

kinds:
  azurerm_data_factory_*: "*"
  azurerm_data_factory: Factory

plurals:
  azurerm_data_factory_linked_service_kusto: linkedservicekustoes
  azurerm_data_factory_linked_service_odata: linkedserviceodata

versions:
  azurerm_data_factory: {cluster: v1beta2}
  azurerm_data_factory_custom_dataset: {cluster: v1beta2}
  azurerm_data_factory_data_flow: {cluster: v1beta2}
  azurerm_data_factory_dataset_binary: {cluster: v1beta2}
  azurerm_data_factory_dataset_delimited_text: {cluster: v1beta2}
  azurerm_data_factory_dataset_json: {cluster: v1beta2}
  azurerm_data_factory_dataset_parquet: {cluster: v1beta2}
  azurerm_data_factory_integration_runtime_azure_ssis: {cluster: v1beta2}
  azurerm_data_factory_linked_custom_service: {cluster: v1beta2}
  azurerm_data_factory_linked_service_azure_blob_storage: {cluster: v1beta2}
  azurerm_data_factory_linked_service_azure_databricks: {cluster: v1beta2}
  azurerm_data_factory_linked_service_azure_file_storage: {cluster: v1beta2}
  azurerm_data_factory_linked_service_azure_function: {cluster: v1beta2}
  azurerm_data_factory_linked_service_azure_sql_database: {cluster: v1beta2}
  azurerm_data_factory_linked_service_odata: {cluster: v1beta2}
  azurerm_data_factory_linked_service_odbc: {cluster: v1beta2}
  azurerm_data_factory_linked_service_snowflake: {cluster: v1beta2}
  azurerm_data_factory_linked_service_sql_server: {cluster: v1beta2}
  azurerm_data_factory_linked_service_synapse: {cluster: v1beta2}
  azurerm_data_factory_trigger_schedule: {cluster: v1beta2}

externalNames:
  azurerm_data_factory:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DataFactory/factories/{externalName}"
  azurerm_data_factory_custom_dataset:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_data_flow:
    argument: name
    id: "{data_factory_id}/dataflows/{externalName}"
  azurerm_data_factory_dataset_azure_blob:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_binary:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_cosmosdb_sqlapi:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_delimited_text:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_http:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_json:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_mysql:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_parquet:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_postgresql:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_snowflake:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_dataset_sql_server_table:
    argument: name
    id: "{data_factory_id}/datasets/{externalName}"
  azurerm_data_factory_integration_runtime_azure:
    argument: name
    id: "{data_factory_id}/integrationruntimes/{externalName}"
  azurerm_data_factory_integration_runtime_azure_ssis:
    argument: name
    id: "{data_factory_id}/integrationruntimes/{externalName}"
  azurerm_data_factory_integration_runtime_self_hosted:
    argument: name
    id: "{data_factory_id}/integrationruntimes/{externalName}"
  azurerm_data_factory_linked_custom_service:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_azure_blob_storage:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_azure_databricks:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_azure_file_storage:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_azure_function:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_azure_search:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_azure_sql_database:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_azure_table_storage:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_cosmosdb:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_cosmosdb_mongoapi:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_data_lake_storage_gen2:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_key_vault:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_kusto:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_mysql:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_odata:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_odbc:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_postgresql:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_sftp:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_snowflake:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_sql_server:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_synapse:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_linked_service_web:
    argument: name
    id: "{data_factory_id}/linkedservices/{externalName}"
  azurerm_data_factory_pipeline:
    argument: name
    id: "{data_factory_id}/pipelines/{externalName}"
  azurerm_data_factory_trigger_blob_event:
    argument: name
    id: "{data_factory_id}/triggers/{externalName}"
  azurerm_data_factory_trigger_custom_event:
    argument: name
    id: "{data_factory_id}/triggers/{externalName}"
  azurerm_data_factory_trigger_schedule:
    argument: name
    id: "{data_factory_id}/triggers/{externalName}"

references:
  azurerm_data_factory_custom_dataset:
    linked_service.name: azurerm_data_factory_linked_custom_service
  azurerm_data_factory_data_flow:
    sink.dataset.name: azurerm_data_factory_dataset_json
    source.dataset.name: azurerm_data_factory_dataset_json
  azurerm_data_factory_dataset_azure_blob:
    linked_service_name: azurerm_data_factory_linked_service_azure_blob_storage
  azurerm_data_factory_dataset_binary:
    linked_service_name: azurerm_data_factory_linked_service_sftp
  azurerm_data_factory_dataset_cosmosdb_sqlapi:
    linked_service_name: azurerm_data_factory_linked_service_cosmosdb
  azurerm_data_factory_dataset_delimited_text:
    linked_service_name: azurerm_data_factory_linked_service_web
  azurerm_data_factory_dataset_http:
    linked_service_name: azurerm_data_factory_linked_service_web
  azurerm_data_factory_dataset_json:
    linked_service_name: azurerm_data_factory_linked_service_web
  azurerm_data_factory_dataset_mysql:
    linked_service_name: azurerm_data_factory_linked_service_mysql
  azurerm_data_factory_dataset_parquet:
    linked_service_name: azurerm_data_factory_linked_service_web
  azurerm_data_factory_dataset_postgresql:
    linked_service_name: azurerm_data_factory_linked_service_postgresql
  azurerm_data_factory_dataset_snowflake:
    linked_service_name: azurerm_data_factory_linked_service_snowflake
  azurerm_data_factory_dataset_sql_server_table:
    linked_service_name: azurerm_data_factory_linked_service_sql_server
  azurerm_data_factory_integration_runtime_azure_ssis:
    vnet_integration.subnet_name: azurerm_subnet
  azurerm_data_factory_linked_service_azure_blob_storage:
    key_vault_sas_token.linked_service_name: azurerm_data_factory_linked_service_key_vault
    service_principal_linked_key_vault_key.linked_service_name: azurerm_data_factory_linked_service_key_vault
  azurerm_data_factory_linked_service_azure_databricks:
    msi_work_space_resource_id: azurerm_databricks_workspace.id
    msi_workspace_id: azurerm_databricks_workspace.id
  azurerm_data_factory_linked_service_azure_search:
    search_service_key: azurerm_search_service.primary_key
  azurerm_data_factory_linked_service_kusto:
    kusto_database_name: azurerm_kusto_database
    kusto_endpoint: azurerm_kusto_cluster.uri
  azurerm_data_factory_linked_service_snowflake:
    key_vault_password.linked_service_name: azurerm_data_factory_linked_service_key_vault
  azurerm_data_factory_linked_service_sql_server:
    key_vault_password.linked_service_name: azurerm_data_factory_linked_service_key_vault
  azurerm_data_factory_linked_service_synapse:
    key_vault_password.linked_service_name: azurerm_data_factory_linked_service_key_vault
  azurerm_data_factory_managed_private_endpoint:
    target_resource_id: azurerm_storage_account.id
  azurerm_data_factory_trigger_blob_event:
    pipeline.name: azurerm_data_factory_pipeline
  azurerm_data_factory_trigger_custom_event:
    eventgrid_topic_id: azurerm_eventgrid_topic.id
    pipeline.name: azurerm_data_factory_pipeline
  azurerm_data_factory_trigger_schedule:
    pipeline_name: azurerm_data_factory_pipeline

fields:
  azurerm_data_factory_linked_service_azure_blob_storage:
    rename:
      sas_uri: sasuri
