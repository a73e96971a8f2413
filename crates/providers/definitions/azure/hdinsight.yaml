group: hdinsight

kinds:
  azurerm_hdinsight_*: "*"

versions:
  azurerm_hdinsight_hadoop_cluster: {cluster: v1beta2}
  azurerm_hdinsight_hbase_cluster: {cluster: v1beta2}
  azurerm_hdinsight_interactive_query_cluster: {cluster: v1beta2}
  azurerm_hdinsight_kafka_cluster: {cluster: v1beta2}
  azurerm_hdinsight_spark_cluster: {cluster: v1beta2}

externalNames:
  azurerm_hdinsight_hadoop_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.HDInsight/clusters/{externalName}"
  azurerm_hdinsight_hbase_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.HDInsight/clusters/{externalName}"
  azurerm_hdinsight_interactive_query_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.HDInsight/clusters/{externalName}"
  azurerm_hdinsight_kafka_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.HDInsight/clusters/{externalName}"
  azurerm_hdinsight_spark_cluster:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.HDInsight/clusters/{externalName}"

references:
  azurerm_hdinsight_hadoop_cluster:
    storage_account.storage_container_id: azurerm_storage_container.id
  azurerm_hdinsight_hbase_cluster:
    storage_account.storage_container_id: azurerm_storage_container.id
  azurerm_hdinsight_interactive_query_cluster:
    storage_account.storage_container_id: azurerm_storage_container.id
  azurerm_hdinsight_kafka_cluster:
    storage_account.storage_container_id: azurerm_storage_container.id
  azurerm_hdinsight_spark_cluster:
    storage_account.storage_container_id: azurerm_storage_container.id
