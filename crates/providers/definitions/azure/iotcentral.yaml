group: iotcentral

kinds:
  azurerm_iotcentral_*: "*"

versions:
  azurerm_iotcentral_application: {cluster: v1beta2}

references:
  azurerm_iotcentral_application_network_rule_set:
    iotcentral_application_id: azurerm_iotcentral_application.id
