group: web

kinds:
  azurerm_app_*: App*
  azurerm_function_*: Function*
  azurerm_linux_*: Linux*
  azurerm_static_*: Static*
  azurerm_web_app_*: App*
  azurerm_windows_*: Windows*
  azurerm_api_connection: APIConnection
  azurerm_service_plan: ServicePlan
  azurerm_source_control_token: SourceControlToken

versions:
  azurerm_app_service_plan: {cluster: v1beta2}
  azurerm_function_app: {cluster: v1beta2}
  azurerm_function_app_slot: {cluster: v1beta2}
  azurerm_linux_function_app: {cluster: v1beta2}
  azurerm_linux_function_app_slot: {cluster: v1beta2}
  azurerm_linux_web_app: {cluster: v1beta2}
  azurerm_linux_web_app_slot: {cluster: v1beta2}
  azurerm_static_site: {cluster: v1beta2}
  azurerm_windows_function_app: {cluster: v1beta2}
  azurerm_windows_function_app_slot: {cluster: v1beta2}
  azurerm_windows_web_app: {cluster: v1beta2}
  azurerm_windows_web_app_slot: {cluster: v1beta2}

externalNames:
  azurerm_app_service_custom_hostname_binding:
    argument: hostname
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/sites/{app_service_name}/hostNameBindings/{externalName}"
  azurerm_app_service_plan:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/serverFarms/{externalName}"
  azurerm_function_app_flex_consumption:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/sites/{externalName}"
  azurerm_function_app_slot:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/sites/{function_app_name}/slots/{externalName}"
  azurerm_linux_function_app_slot:
    argument: name
    id: "{function_app_id}/slots/{externalName}"
  azurerm_linux_web_app:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/sites/{externalName}"
  azurerm_service_plan:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/serverFarms/{externalName}"
  azurerm_static_site:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/staticSites/{externalName}"
  azurerm_windows_function_app:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/sites/{externalName}"
  azurerm_windows_function_app_slot:
    argument: name
    id: "{function_app_id}/slots/{externalName}"
  azurerm_windows_web_app:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Web/sites/{externalName}"
  azurerm_windows_web_app_slot:
    argument: name
    id: "{app_service_id}/slots/{externalName}"

references:
  azurerm_app_service_certificate_binding:
    certificate_id: azurerm_app_service_managed_certificate.id
    hostname_binding_id: azurerm_app_service_custom_hostname_binding.id
  azurerm_app_service_managed_certificate:
    custom_hostname_binding_id: azurerm_app_service_custom_hostname_binding.id
  azurerm_function_app:
    app_service_plan_id: azurerm_app_service_plan.id
    storage_account_name: azurerm_storage_account
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
  azurerm_function_app_active_slot:
    slot_id: azurerm_windows_function_app_slot.id
  azurerm_function_app_flex_consumption:
    identity.identity_ids: azurerm_user_assigned_identity.id
    service_plan_id: azurerm_service_plan.id
    site_config.api_management_api_id: azurerm_api_management_api.id
    site_config.container_registry_managed_identity_client_id: azurerm_user_assigned_identity.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    storage_access_key: azurerm_storage_account.primary_access_key
    storage_container_endpoint: azurerm_storage_container.id
    storage_user_assigned_identity_id: azurerm_user_assigned_identity.id
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_function_app_function:
    function_app_id: azurerm_linux_function_app.id
  azurerm_function_app_hybrid_connection:
    function_app_id: azurerm_windows_function_app.id
    relay_id: azurerm_relay_hybrid_connection.id
  azurerm_function_app_slot:
    app_service_plan_id: azurerm_app_service_plan.id
    function_app_name: azurerm_function_app.name
    storage_account_name: azurerm_storage_account
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
  azurerm_linux_function_app:
    service_plan_id: azurerm_service_plan.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    storage_account_name: azurerm_storage_account
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_linux_function_app_slot:
    function_app_id: azurerm_linux_function_app.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    storage_account_name: azurerm_storage_account
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_linux_web_app:
    service_plan_id: azurerm_service_plan.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_linux_web_app_slot:
    app_service_id: azurerm_linux_web_app.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_web_app_active_slot:
    slot_id: azurerm_windows_web_app_slot.id
  azurerm_web_app_hybrid_connection:
    relay_id: azurerm_relay_hybrid_connection.id
    web_app_id: azurerm_windows_web_app.id
  azurerm_windows_function_app:
    service_plan_id: azurerm_service_plan.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    storage_account_name: azurerm_storage_account
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_windows_function_app_slot:
    function_app_id: azurerm_windows_function_app.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    storage_account_name: azurerm_storage_account
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_windows_web_app:
    service_plan_id: azurerm_service_plan.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    virtual_network_subnet_id: azurerm_subnet.id
  azurerm_windows_web_app_slot:
    app_service_id: azurerm_windows_web_app.id
    site_config.ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    site_config.scm_ip_restriction.virtual_network_subnet_id: azurerm_subnet.id
    virtual_network_subnet_id: azurerm_subnet.id

fields:
  azurerm_function_app:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
  azurerm_function_app_flex_consumption:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
  azurerm_function_app_slot:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
  azurerm_linux_function_app:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
  azurerm_linux_function_app_slot:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
  azurerm_linux_web_app:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
    rename:
      logs.http_logs.azure_blob_storage.sas_url: sasurl
  azurerm_linux_web_app_slot:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
    rename:
      logs.http_logs.azure_blob_storage.sas_url: sasurl
  azurerm_windows_function_app:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
  azurerm_windows_function_app_slot:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
  azurerm_windows_web_app:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
    rename:
      logs.http_logs.azure_blob_storage.sas_url: sasurl
  azurerm_windows_web_app_slot:
    asObject: [site_config.ip_restriction.headers, site_config.scm_ip_restriction.headers]
    rename:
      logs.http_logs.azure_blob_storage.sas_url: sasurl
