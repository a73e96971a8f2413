group: nginx

kinds:
  azurerm_nginx_*: "*"
