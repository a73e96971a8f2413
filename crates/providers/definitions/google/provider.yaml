format: 1

provider:
  name: google
  plugin: hashicorp/google@7.33.0
  typePrefix: google_
  groupByFirstWord: true
  acronyms: [ACL, API, CA, DNS, GRPC, HTTP, HTTPS, IAM, IAP, ID, IP, KMS, NAT, SQL, SSH, SSL, TCP, TLS, URL, VM, VPC, VPN]
  config:
    secret: [credentials, access_token, external_credentials.identity_token]
    # Holds a key, or the path of one.
    localAccess: [credentials]

# Services whose name is more than one word.
kinds:
  google_access_context_manager_*: accesscontextmanager/*
  google_active_directory_*: activedirectory/*
  google_app_engine_*: appengine/*
  google_artifact_registry_*: artifactregistry/*
  google_assured_workloads_*: assuredworkloads/*
  google_backup_dr_*: backupdr/*
  google_binary_authorization_*: binaryauthorization/*
  google_blockchain_node_engine_*: blockchainnodeengine/*
  google_certificate_manager_*: certificatemanager/*
  google_cloud_asset_*: cloudasset/*
  google_cloud_identity_*: cloudidentity/*
  google_cloud_ids_*: cloudids/*
  google_cloud_quotas_*: cloudquotas/*
  google_cloud_run_*: cloudrun/*
  google_cloud_scheduler_*: cloudscheduler/*
  google_cloud_security_compliance_*: cloudsecuritycompliance/*
  google_cloud_tasks_*: cloudtasks/*
  google_contact_center_insights_*: contactcenterinsights/*
  google_container_analysis_*: containeranalysis/*
  google_data_catalog_*: datacatalog/*
  google_data_fusion_*: datafusion/*
  google_data_lineage_*: datalineage/*
  google_data_loss_prevention_*: datalossprevention/*
  google_database_migration_service_*: databasemigrationservice/*
  google_deployment_manager_*: deploymentmanager/*
  google_developer_connect_*: developerconnect/*
  google_discovery_engine_*: discoveryengine/*
  google_document_ai_*: documentai/*
  google_essential_contacts_*: essentialcontacts/*
  google_gke_backup_*: gkebackup/*
  google_gke_hub_*: gkehub/*
  google_identity_platform_*: identityplatform/*
  google_integration_connectors_*: integrationconnectors/*
  google_managed_kafka_*: managedkafka/*
  google_migration_center_*: migrationcenter/*
  google_ml_engine_*: mlengine/*
  google_model_armor_*: modelarmor/*
  google_network_connectivity_*: networkconnectivity/*
  google_network_management_*: networkmanagement/*
  google_network_security_*: networksecurity/*
  google_network_services_*: networkservices/*
  google_oracle_database_*: oracledatabase/*
  google_os_config_*: osconfig/*
  google_os_login_*: oslogin/*
  google_parameter_manager_*: parametermanager/*
  google_privileged_access_manager_*: privilegedaccessmanager/*
  google_public_ca_*: publicca/*
  google_recaptcha_enterprise_*: recaptchaenterprise/*
  google_resource_manager_*: resourcemanager/*
  google_secret_manager_*: secretmanager/*
  google_secure_source_manager_*: securesourcemanager/*
  google_service_directory_*: servicedirectory/*
  google_service_networking_*: servicenetworking/*
  google_site_verification_*: siteverification/*
  google_vector_search_*: vectorsearch/*
  google_vertex_ai_*: vertexai/*
  google_vpc_access_*: vpcaccess/*
  google_workload_identity_*: workloadidentity/*

  # What belongs to no service.
  google_folder*: cloudplatform/Folder*
  google_organization_*: cloudplatform/Organization*
  google_project*: cloudplatform/Project*
  google_service_account*: cloudplatform/ServiceAccount*
  google_org_policy_*: orgpolicy/*

fields:
  "*":
    # Credentials that the plugin does not mark as sensitive.
    hide:
      - "**.activation_token"
      - "**.admin_password"
      - "**.hugging_face_access_token"
      - "**.raw_key"
      - "**.rsa_encrypted_key"
      - "**.security_token"
      - "**.signer_key"
      - "**.tde_wallet_password"
      - "**.unwrapped.key"
  google_apigee_developer_app:
    hide: [credentials.consumer_secret]
  google_apigee_security_action:
    hide: [condition_config.access_tokens, condition_config.api_keys]
  google_ces_*:
    hide: ["**.bearer_token_config.token", "**.client_certificate_settings.passphrase"]
  google_cloudbuild_bitbucket_server_config:
    hide: [api_key, webhook_key]
  google_compute_router:
    hide: [md5_authentication_keys.key]
  google_developer_connect_account_connector:
    hide: [custom_oauth_config.client_secret]
  google_dialogflow_*:
    hide: ["**.generic_web_service.password", "**.generic_web_service.oauth_config.client_secret"]
  google_iam_workforce_pool_provider:
    hide: ["**.client_secret.value.plain_text"]
  google_identity_platform_*:
    hide: [client_secret]
  google_integrations_auth_config:
    hide: ["**.client_secret", "**.encrypted_private_key", "**.passphrase", "**.password", "**.secret", "**.token"]
  google_looker_instance:
    hide: [oauth_config.client_secret]
  google_netapp_volume*:
    hide: ["**.passphrase"]
  google_sql_*:
    hide: ["**.client_key"]
  google_storage_bucket_object:
    localAccess: [source]
  google_apigee_api:
    localAccess: [config_bundle]
  google_apigee_sharedflow:
    localAccess: [config_bundle]
  google_apigee_keystores_aliases_pkcs12:
    localAccess: [file]
    hide: [password]

lifecycle:
  "*":
    deletionArguments:
      - create_snapshot_before_destroy
      - delete_contents_on_destroy
      - delete_destination_volume
      - delete_service_on_destroy
      - disable_on_destroy
      - noop_on_destroy
      - remove_instance_on_destroy
  google_alloydb_instance: {readyWhen: {state: [READY]}}
  google_managed_kafka_cluster: {readyWhen: {state: [ACTIVE]}}
  google_redis_cluster: {readyWhen: {state: [ACTIVE, READY]}}
