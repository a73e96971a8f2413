# Groups, kinds, versions, references and external names follow the API of provider-upjet-azure,
# by the Crossplane Authors (Apache-2.0).
format: 1

provider:
  name: azure
  plugin: hashicorp/azurerm@4.74.0
  typePrefix: azurerm_
  domain: azure.upbound.io
  version: v1beta1
  configFormat: azure
  groupByFirstWord: true
  acronyms:
    [AAAA, AAD, ACL, AI, API, BGP, CAA, CNAME, CosmosDB, DataSet, DataSource, DateTime, DDoS,
     DICOM, DirectLine, DNS, DPS, ElasticPool, EventGrid, EventHub, FHIR, FileSystem, HBase,
     HealthBot, HostName, HPC, HTTP, HTTPS, IOT, IOTHub, IP, JSON, KeySpace, MS, MSSQL, MX,
     MySQL, NAT, NFS, NS, OData, OpenID, PostgreSQL, PowerBI, PTR, RunBook, SAS, ServiceBus,
     SFTP, SMS, SQL, SQLAPI, SRV, SSH, SSIS, TXT, VM, VPN, WAN]

# Only names that can mean nothing else.
references:
  "*":
    resource_group_name: azurerm_resource_group
    "**.application_insights_id": azurerm_application_insights.id
    "**.key_vault_id": azurerm_key_vault.id
    "**.network_security_group_id": azurerm_network_security_group.id
    "**.public_ip_address_id": azurerm_public_ip.id
    "**.storage_account_id": azurerm_storage_account.id
    "**.subnet_id": azurerm_subnet.id
    "**.virtual_network_id": azurerm_virtual_network.id
    api_management_id: azurerm_api_management.id
    api_management_name: azurerm_api_management
    automation_account_name: azurerm_automation_account
    data_factory_id: azurerm_data_factory.id
    synapse_workspace_id: azurerm_synapse_workspace.id

fields:
  "*":
    localAccess: [zip_deploy_file]
    # Credentials that the plugin does not mark as sensitive.
    hide:
      - "**.client_secret"
      - "**.cosmosdb_access_key"
      - "**.dead_letter_storage_secret"
      - "**.eventgrid_topic_primary_access_key"
      - "**.eventgrid_topic_secondary_access_key"
      - "**.redis_access_key"
      - "**.refresh_token"
      - "**.shared_key"
      - "**.storage_access_key"
      - "**.storage_account_access_key"
  azurerm_data_factory_linked_service_*:
    hide: [connection_string]
