group: cdn

kinds:
  azurerm_cdn_*: "*"

versions:
  azurerm_cdn_endpoint: {cluster: v1beta2}
  azurerm_cdn_frontdoor_custom_domain: {cluster: v1beta2}
  azurerm_cdn_frontdoor_origin: {cluster: v1beta2}
  azurerm_cdn_frontdoor_origin_group: {cluster: v1beta2}
  azurerm_cdn_frontdoor_route: {cluster: v1beta2}
  azurerm_cdn_frontdoor_rule: {cluster: v1beta2}
  azurerm_cdn_frontdoor_security_policy: {cluster: v1beta2}

externalNames:
  azurerm_cdn_endpoint:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Cdn/profiles/{profile_name}/endpoints/{externalName}"
  azurerm_cdn_frontdoor_custom_domain:
    argument: name
    id: "{cdn_frontdoor_profile_id}/customDomains/{externalName}"
  azurerm_cdn_frontdoor_endpoint:
    argument: name
    id: "{cdn_frontdoor_profile_id}/afdEndpoints/{externalName}"
  azurerm_cdn_frontdoor_firewall_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/frontDoorWebApplicationFirewallPolicies/{externalName}"
  azurerm_cdn_frontdoor_origin:
    argument: name
    id: "{cdn_frontdoor_origin_group_id}/origins/{externalName}"
  azurerm_cdn_frontdoor_origin_group:
    argument: name
    id: "{cdn_frontdoor_profile_id}/originGroups/{externalName}"
  azurerm_cdn_frontdoor_profile:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Cdn/profiles/{externalName}"
  azurerm_cdn_frontdoor_route:
    argument: name
    id: "{cdn_frontdoor_endpoint_id}/routes/{externalName}"
  azurerm_cdn_frontdoor_rule:
    argument: name
    id: "{cdn_frontdoor_rule_set_id}/rules/{externalName}"
  azurerm_cdn_frontdoor_rule_set:
    argument: name
    id: "{cdn_frontdoor_profile_id}/ruleSets/{externalName}"
  azurerm_cdn_frontdoor_secret:
    argument: name
    id: "{cdn_frontdoor_profile_id}/secrets/{externalName}"
  azurerm_cdn_frontdoor_security_policy:
    argument: name
    id: "{cdn_frontdoor_profile_id}/securityPolicies/{externalName}"
  azurerm_cdn_profile:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Cdn/profiles/{externalName}"

references:
  azurerm_cdn_endpoint:
    profile_name: azurerm_cdn_profile
  azurerm_cdn_frontdoor_custom_domain:
    cdn_frontdoor_profile_id: azurerm_cdn_frontdoor_profile.id
    dns_zone_id: azurerm_dns_zone.id
    host_name: azurerm_cdn_frontdoor_origin.host_name
  azurerm_cdn_frontdoor_custom_domain_association:
    cdn_frontdoor_custom_domain_id: azurerm_cdn_frontdoor_custom_domain.id
    cdn_frontdoor_route_ids: azurerm_cdn_frontdoor_route.id
  azurerm_cdn_frontdoor_endpoint:
    cdn_frontdoor_profile_id: azurerm_cdn_frontdoor_profile.id
  azurerm_cdn_frontdoor_firewall_policy:
    sku_name: azurerm_cdn_frontdoor_profile.sku_name
  azurerm_cdn_frontdoor_origin:
    cdn_frontdoor_origin_group_id: azurerm_cdn_frontdoor_origin_group.id
    host_name: azurerm_storage_account.primary_blob_host
    origin_host_header: azurerm_storage_account.primary_blob_host
    private_link.location: azurerm_storage_account.location
    private_link.private_link_target_id: azurerm_storage_account.id
  azurerm_cdn_frontdoor_origin_group:
    cdn_frontdoor_profile_id: azurerm_cdn_frontdoor_profile.id
  azurerm_cdn_frontdoor_profile:
    identity.identity_ids: azurerm_user_assigned_identity.id
  azurerm_cdn_frontdoor_route:
    cdn_frontdoor_custom_domain_ids: azurerm_cdn_frontdoor_custom_domain.id
    cdn_frontdoor_endpoint_id: azurerm_cdn_frontdoor_endpoint.id
    cdn_frontdoor_origin_group_id: azurerm_cdn_frontdoor_origin_group.id
    cdn_frontdoor_origin_ids: azurerm_cdn_frontdoor_origin.id
    cdn_frontdoor_rule_set_ids: azurerm_cdn_frontdoor_rule_set.id
  azurerm_cdn_frontdoor_rule:
    actions.route_configuration_override_action.cdn_frontdoor_origin_group_id: azurerm_cdn_frontdoor_origin_group.id
    cdn_frontdoor_rule_set_id: azurerm_cdn_frontdoor_rule_set.id
  azurerm_cdn_frontdoor_rule_set:
    cdn_frontdoor_profile_id: azurerm_cdn_frontdoor_profile.id
  azurerm_cdn_frontdoor_secret:
    cdn_frontdoor_profile_id: azurerm_cdn_frontdoor_profile.id
    secret.customer_certificate.key_vault_certificate_id: azurerm_key_vault_certificate.id
  azurerm_cdn_frontdoor_security_policy:
    cdn_frontdoor_profile_id: azurerm_cdn_frontdoor_profile.id
    security_policies.firewall.association.domain.cdn_frontdoor_domain_id: azurerm_cdn_frontdoor_custom_domain.id
    security_policies.firewall.cdn_frontdoor_firewall_policy_id: azurerm_cdn_frontdoor_firewall_policy.id
