group: elastic

kinds:
  azurerm_elastic_*: "*"

versions:
  azurerm_elastic_cloud_elasticsearch: {cluster: v1beta2}

externalNames:
  azurerm_elastic_cloud_elasticsearch:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Elastic/monitors/{externalName}"
