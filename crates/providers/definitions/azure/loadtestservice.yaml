group: loadtestservice

kinds:
  azurerm_load_test: LoadTest

versions:
  azurerm_load_test: {cluster: v1beta2}

externalNames:
  azurerm_load_test:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.LoadTestService/loadTests/{externalName}"
