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
      - "**.authorization_key"
      - "**.authorization_key_primary"
      - "**.authorization_key_secondary"
      - "**.client_secret"
      - "**.cosmosdb_access_key"
      - "**.dead_letter_storage_secret"
      - "**.developer_app_insights_key"
      - "**.eventgrid_topic_primary_access_key"
      - "**.eventgrid_topic_secondary_access_key"
      - "**.primary_authorization_key"
      - "**.redis_access_key"
      - "**.refresh_token"
      - "**.sas_url"
      - "**.search_service_key"
      - "**.secondary_authorization_key"
      - "**.shared_key"
      - "**.site_credential.password"
      - "**.storage_access_key"
      - "**.storage_account_access_key"
      - "**.virtual_machine_ssh_key"
  azurerm_app_configuration:
    hide: ["**.connection_string", "**.secret"]
  azurerm_automation_source_control:
    hide: [security.token]
  azurerm_batch_pool:
    hide: [container_configuration.container_registries.password]
  azurerm_data_factory_linked_service_*:
    hide: [connection_string, service_principal_key]
  azurerm_iothub:
    hide:
      - endpoint.connection_string
      - shared_access_policy.primary_key
      - shared_access_policy.secondary_key
  azurerm_machine_learning_inference_cluster:
    hide: [ssl.key]
  azurerm_search_service:
    hide: [query_keys.key]
  azurerm_spring_cloud_*:
    hide: ["**.connection_string", launch.secrets, storage_account_key]
