group: elasticsan

kinds:
  azurerm_elastic_san_*: "*"
  azurerm_elastic_san: ElasticSAN
