group: dbforpostgresql

kinds:
  azurerm_postgresql_*: "*"

versions:
  azurerm_postgresql_flexible_server: {cluster: v1beta2}
  azurerm_postgresql_server: {cluster: v1beta2}

externalNames:
  azurerm_postgresql_active_directory_administrator:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforPostgreSQL/servers/{server_name}"
  azurerm_postgresql_database:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforPostgreSQL/servers/{server_name}/databases/{externalName}"
  azurerm_postgresql_firewall_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforPostgreSQL/servers/{server_name}/firewallRules/{externalName}"
  azurerm_postgresql_flexible_server:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforPostgreSQL/flexibleServers/{externalName}"
  azurerm_postgresql_flexible_server_active_directory_administrator:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforPostgreSQL/flexibleServers/{server_name}/administrators/{object_id}"
  azurerm_postgresql_flexible_server_database:
    argument: name
    id: "{server_id}/databases/{externalName}"
  azurerm_postgresql_flexible_server_firewall_rule:
    argument: name
    id: "{server_id}/firewallRules/{externalName}"
  azurerm_postgresql_server:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforPostgreSQL/servers/{externalName}"
  azurerm_postgresql_virtual_network_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.DBforPostgreSQL/servers/{server_name}/virtualNetworkRules/{externalName}"

references:
  azurerm_postgresql_active_directory_administrator:
    server_name: azurerm_postgresql_server
  azurerm_postgresql_configuration:
    server_name: azurerm_postgresql_server
  azurerm_postgresql_database:
    server_name: azurerm_postgresql_server
  azurerm_postgresql_firewall_rule:
    server_name: azurerm_postgresql_server
  azurerm_postgresql_flexible_server:
    delegated_subnet_id: azurerm_subnet.id
    private_dns_zone_id: azurerm_private_dns_zone.id
    source_server_id: azurerm_postgresql_flexible_server.id
  azurerm_postgresql_flexible_server_active_directory_administrator:
    server_name: azurerm_postgresql_flexible_server
  azurerm_postgresql_flexible_server_backup:
    server_id: azurerm_postgresql_flexible_server.id
  azurerm_postgresql_flexible_server_configuration:
    server_id: azurerm_postgresql_flexible_server.id
  azurerm_postgresql_flexible_server_database:
    server_id: azurerm_postgresql_flexible_server.id
  azurerm_postgresql_flexible_server_firewall_rule:
    server_id: azurerm_postgresql_flexible_server.id
  azurerm_postgresql_flexible_server_virtual_endpoint:
    replica_server_id: azurerm_postgresql_flexible_server.id
    source_server_id: azurerm_postgresql_flexible_server.id
  azurerm_postgresql_server_key:
    key_vault_key_id: azurerm_key_vault_key.id
    server_id: azurerm_postgresql_server.id
  azurerm_postgresql_virtual_network_rule:
    server_name: azurerm_postgresql_server

fields:
  azurerm_postgresql_flexible_server:
    generate:
      argument: administrator_password
      flag: autoGeneratePassword

connection:
  azurerm_postgresql_flexible_server:
    username: "{administrator_login}@{name}"
    password: "{administrator_password}"
    endpoint: "{fqdn}"
    port: "5432"
  azurerm_postgresql_server:
    username: "{administrator_login}@{name}"
    password: "{administrator_login_password}"
    endpoint: "{fqdn}"
    port: "5432"
