group: streamanalytics

kinds:
  azurerm_stream_analytics_*: "*"

versions:
  azurerm_stream_analytics_function_javascript_uda: {cluster: v1beta2}
  azurerm_stream_analytics_job: {cluster: v1beta2}
  azurerm_stream_analytics_output_blob: {cluster: v1beta2}
  azurerm_stream_analytics_output_eventhub: {cluster: v1beta2}
  azurerm_stream_analytics_output_servicebus_queue: {cluster: v1beta2}
  azurerm_stream_analytics_output_servicebus_topic: {cluster: v1beta2}
  azurerm_stream_analytics_reference_input_blob: {cluster: v1beta2}
  azurerm_stream_analytics_stream_input_blob: {cluster: v1beta2}
  azurerm_stream_analytics_stream_input_eventhub: {cluster: v1beta2}
  azurerm_stream_analytics_stream_input_iothub: {cluster: v1beta2}

externalNames:
  azurerm_stream_analytics_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/clusters/{externalName}"
  azurerm_stream_analytics_function_javascript_uda:
    argument: name
    id: "{stream_analytics_job_id}/functions/{externalName}"
  azurerm_stream_analytics_job:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/streamingJobs/{externalName}"
  azurerm_stream_analytics_managed_private_endpoint:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/clusters/{stream_analytics_cluster_name}/privateEndpoints/{externalName}"
  azurerm_stream_analytics_output_blob:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/streamingJobs/{stream_analytics_job_name}/outputs/{externalName}"
  azurerm_stream_analytics_output_eventhub:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/streamingJobs/{stream_analytics_job_name}/outputs/{externalName}"
  azurerm_stream_analytics_output_function:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/streamingJobs/{stream_analytics_job_name}/outputs/{externalName}"
  azurerm_stream_analytics_output_powerbi:
    argument: name
    id: "{stream_analytics_job_id}/outputs/{externalName}"
  azurerm_stream_analytics_output_synapse:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/streamingJobs/{stream_analytics_job_name}/outputs/{externalName}"
  azurerm_stream_analytics_output_table:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/streamingJobs/{stream_analytics_job_name}/outputs/{externalName}"
  azurerm_stream_analytics_reference_input_mssql:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.StreamAnalytics/streamingJobs/{stream_analytics_job_name}/inputs/{externalName}"

references:
  azurerm_stream_analytics_function_javascript_uda:
    stream_analytics_job_id: azurerm_stream_analytics_job.id
  azurerm_stream_analytics_managed_private_endpoint:
    stream_analytics_cluster_name: azurerm_stream_analytics_cluster
    target_resource_id: azurerm_storage_account.id
  azurerm_stream_analytics_output_blob:
    storage_account_name: azurerm_storage_account
    storage_container_name: azurerm_storage_container
    stream_analytics_job_name: azurerm_stream_analytics_job
  azurerm_stream_analytics_output_eventhub:
    eventhub_name: azurerm_eventhub
    servicebus_namespace: azurerm_eventhub_namespace
  azurerm_stream_analytics_output_function:
    function_app: azurerm_function_app.name
    stream_analytics_job_name: azurerm_stream_analytics_job
  azurerm_stream_analytics_output_mssql:
    database: azurerm_mssql_database
    server: azurerm_mssql_server
    stream_analytics_job_name: azurerm_stream_analytics_job
    table: azurerm_storage_table
    user: azurerm_mssql_server.administrator_login
  azurerm_stream_analytics_output_powerbi:
    stream_analytics_job_id: azurerm_stream_analytics_job.id
  azurerm_stream_analytics_output_servicebus_queue:
    queue_name: azurerm_servicebus_queue
    servicebus_namespace: azurerm_servicebus_namespace
    stream_analytics_job_name: azurerm_stream_analytics_job
  azurerm_stream_analytics_output_servicebus_topic:
    servicebus_namespace: azurerm_servicebus_namespace
    stream_analytics_job_name: azurerm_stream_analytics_job
    topic_name: azurerm_servicebus_topic
  azurerm_stream_analytics_output_synapse:
    stream_analytics_job_name: azurerm_stream_analytics_job
    user: azurerm_synapse_workspace.sql_administrator_login
  azurerm_stream_analytics_output_table:
    storage_account_name: azurerm_storage_account
    table: azurerm_storage_table.name
  azurerm_stream_analytics_reference_input_blob:
    storage_account_name: azurerm_storage_account
    storage_container_name: azurerm_storage_container
    stream_analytics_job_name: azurerm_stream_analytics_job
  azurerm_stream_analytics_reference_input_mssql:
    database: azurerm_mssql_database
    server: azurerm_mssql_server.fully_qualified_domain_name
  azurerm_stream_analytics_stream_input_blob:
    storage_account_name: azurerm_storage_account
    storage_container_name: azurerm_storage_container
    stream_analytics_job_name: azurerm_stream_analytics_job
  azurerm_stream_analytics_stream_input_eventhub:
    eventhub_consumer_group_name: azurerm_eventhub_consumer_group
    eventhub_name: azurerm_eventhub
    servicebus_namespace: azurerm_eventhub_namespace
    stream_analytics_job_name: azurerm_stream_analytics_job
  azurerm_stream_analytics_stream_input_iothub:
    eventhub_consumer_group_name: azurerm_eventhub_consumer_group
    iothub_namespace: azurerm_iothub
    stream_analytics_job_name: azurerm_stream_analytics_job
