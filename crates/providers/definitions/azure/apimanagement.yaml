group: apimanagement

kinds:
  azurerm_api_management_*: "*"
  azurerm_api_management: Management

versions:
  azurerm_api_management: {cluster: v1beta2}
  azurerm_api_management_api: {cluster: v1beta2}
  azurerm_api_management_api_diagnostic: {cluster: v1beta2}
  azurerm_api_management_api_operation: {cluster: v1beta2}
  azurerm_api_management_backend: {cluster: v1beta2}
  azurerm_api_management_diagnostic: {cluster: v1beta2}
  azurerm_api_management_gateway: {cluster: v1beta2}
  azurerm_api_management_logger: {cluster: v1beta2}
  azurerm_api_management_named_value: {cluster: v1beta2}

externalNames:
  azurerm_api_management:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{externalName}"
  azurerm_api_management_api:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/apis/{externalName};rev={revision}"
  azurerm_api_management_api_diagnostic:
    argument: identifier
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/apis/{api_name}/diagnostics/{externalName}"
  azurerm_api_management_api_operation:
    argument: operation_id
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/apis/{api_name}/operations/{externalName}"
  azurerm_api_management_api_operation_policy:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/apis/{api_name}/operations/{operation_id}"
  azurerm_api_management_api_operation_tag:
    argument: name
    id: "{api_operation_id}/tags/{externalName}"
  azurerm_api_management_api_policy:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/apis/{api_name}"
  azurerm_api_management_api_release:
    argument: name
    id: "{api_id}/releases/{externalName}"
  azurerm_api_management_api_schema:
    argument: schema_id
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/apis/{api_name}/schemas/{externalName}"
  azurerm_api_management_api_tag:
    argument: name
    id: "{api_id}/tags/{externalName}"
  azurerm_api_management_api_version_set:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/apiVersionSets/{externalName}"
  azurerm_api_management_authorization_server:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/authorizationServers/{externalName}"
  azurerm_api_management_backend:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/backends/{externalName}"
  azurerm_api_management_certificate:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/certificates/{externalName}"
  azurerm_api_management_custom_domain: {id: "{api_management_id}/customDomains/{externalName}"}
  azurerm_api_management_diagnostic:
    argument: identifier
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/diagnostics/{externalName}"
  azurerm_api_management_email_template:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/templates/{template_name}"
  azurerm_api_management_gateway:
    argument: name
    id: "{api_management_id}/gateways/{externalName}"
  azurerm_api_management_global_schema:
    argument: schema_id
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/schemas/{externalName}"
  azurerm_api_management_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/groups/{externalName}"
  azurerm_api_management_group_user:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/groups/{group_name}/users/{user_id}"
  azurerm_api_management_identity_provider_aad:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/identityProviders/aad"
  azurerm_api_management_logger:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/loggers/{externalName}"
  azurerm_api_management_named_value:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/namedValues/{externalName}"
  azurerm_api_management_notification_recipient_email:
    id: "{api_management_id}/notifications/{notification_type}/recipientEmails/{email}"
  azurerm_api_management_openid_connect_provider:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/openidConnectProviders/{externalName}"
  azurerm_api_management_policy: {id: "{api_management_id}"}
  azurerm_api_management_policy_fragment: {id: "{api_management_id}/policyFragments/{externalName}"}
  azurerm_api_management_product:
    argument: product_id
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/products/{externalName}"
  azurerm_api_management_product_api:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/products/{product_id}/apis/{api_name}"
  azurerm_api_management_product_group:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/products/{product_id}/groups/{group_name}"
  azurerm_api_management_product_policy:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/products/{product_id}"
  azurerm_api_management_redis_cache:
    argument: name
    id: "{api_management_id}/caches/{externalName}"
  azurerm_api_management_subscription: {unverified: true}
  azurerm_api_management_tag:
    argument: name
    id: "{api_management_id}/tags/{externalName}"
  azurerm_api_management_user:
    argument: user_id
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.ApiManagement/service/{api_management_name}/users/{externalName}"

references:
  azurerm_api_management_api_diagnostic:
    api_management_logger_id: azurerm_api_management_logger.id
    api_name: azurerm_api_management_api
  azurerm_api_management_api_operation:
    api_name: azurerm_api_management_api
  azurerm_api_management_api_operation_policy:
    api_name: azurerm_api_management_api
    operation_id: azurerm_api_management_api_operation
  azurerm_api_management_api_operation_tag:
    api_operation_id: azurerm_api_management_api_operation.id
  azurerm_api_management_api_policy:
    api_name: azurerm_api_management_api
  azurerm_api_management_api_release:
    api_id: azurerm_api_management_api.id
  azurerm_api_management_api_schema:
    api_name: azurerm_api_management_api
  azurerm_api_management_api_tag:
    api_id: azurerm_api_management_api.id
  azurerm_api_management_certificate:
    key_vault_secret_id: azurerm_key_vault_certificate.secret_id
  azurerm_api_management_custom_domain:
    developer_portal.key_vault_certificate_id: azurerm_key_vault_certificate.versionless_secret_id
    gateway.key_vault_certificate_id: azurerm_key_vault_certificate.versionless_secret_id
  azurerm_api_management_diagnostic:
    api_management_logger_id: azurerm_api_management_logger.id
  azurerm_api_management_gateway_api:
    api_id: azurerm_api_management_api.id
    gateway_id: azurerm_api_management_gateway.id
  azurerm_api_management_group_user:
    group_name: azurerm_api_management_group
    user_id: azurerm_api_management_user
  azurerm_api_management_logger:
    resource_id: azurerm_application_insights.id
  azurerm_api_management_notification_recipient_user:
    user_id: azurerm_api_management_user
  azurerm_api_management_product_api:
    api_name: azurerm_api_management_api
    product_id: azurerm_api_management_product
  azurerm_api_management_product_group:
    group_name: azurerm_api_management_group
    product_id: azurerm_api_management_product
  azurerm_api_management_product_policy:
    product_id: azurerm_api_management_product
  azurerm_api_management_product_tag:
    api_management_product_id: azurerm_api_management_product
    name: azurerm_api_management_tag
  azurerm_api_management_redis_cache:
    redis_cache_id: azurerm_redis_cache.id
  azurerm_api_management_subscription:
    api_id: azurerm_api_management_api.id
    product_id: azurerm_api_management_product.id
    user_id: azurerm_api_management_user.id

fields:
  azurerm_api_management:
    omit: [hostname_configuration]
