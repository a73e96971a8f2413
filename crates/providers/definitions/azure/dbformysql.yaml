group: dbformysql

kinds:
  azurerm_mysql_*: "*"

versions:
  azurerm_mysql_flexible_server: {cluster: v1beta2}

externalNames:
  azurerm_mysql_flexible_database:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforMySQL/flexibleServers/{server_name}/databases/{externalName}"
  azurerm_mysql_flexible_server:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforMySQL/flexibleServers/{externalName}"
  azurerm_mysql_flexible_server_active_directory_administrator:
    id: "{server_id}/administrators/ActiveDirectory"
  azurerm_mysql_flexible_server_configuration:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforMySQL/flexibleServers/{server_name}/configurations/{externalName}"
  azurerm_mysql_flexible_server_firewall_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforMySQL/flexibleServers/{server_name}/firewallRules/{externalName}"

references:
  azurerm_mysql_flexible_database:
    server_name: azurerm_mysql_flexible_server
  azurerm_mysql_flexible_server:
    delegated_subnet_id: azurerm_subnet.id
    identity.identity_ids: azurerm_user_assigned_identity.id
    private_dns_zone_id: azurerm_private_dns_zone.id
  azurerm_mysql_flexible_server_active_directory_administrator:
    identity_id: azurerm_user_assigned_identity.id
    server_id: azurerm_mysql_flexible_server.id
  azurerm_mysql_flexible_server_configuration:
    server_name: azurerm_mysql_flexible_server
  azurerm_mysql_flexible_server_firewall_rule:
    server_name: azurerm_mysql_flexible_server
