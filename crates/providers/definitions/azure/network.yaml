group: network

kinds:
  azurerm_dns_*: DNS*
  azurerm_express_*: Express*
  azurerm_firewall_*: Firewall*
  azurerm_frontdoor_*: Frontdoor*
  azurerm_ip_*: IP*
  azurerm_lb_*: LoadBalancer*
  azurerm_lb_nat_*: LoadBalancerNat*
  azurerm_nat_*: NAT*
  azurerm_network_*: "*"
  azurerm_network_interface_*: NetworkInterface*
  azurerm_private_*: Private*
  azurerm_public_*: Public*
  azurerm_route_*: Route*
  azurerm_subnet_*: Subnet*
  azurerm_traffic_*: Traffic*
  azurerm_virtual_*: Virtual*
  azurerm_vpn_*: VPN*
  azurerm_application_gateway: ApplicationGateway
  azurerm_application_security_group: ApplicationSecurityGroup
  azurerm_bastion_host: BastionHost
  azurerm_custom_ip_prefix: CustomIPPrefix
  azurerm_firewall: Firewall
  azurerm_frontdoor: FrontDoor
  azurerm_lb: LoadBalancer
  azurerm_local_network_gateway: LocalNetworkGateway
  azurerm_network_interface: NetworkInterface
  azurerm_network_interface_nat_rule_association: NetworkInterfaceNatRuleAssociation
  azurerm_point_to_site_vpn_gateway: PointToSiteVPNGateway
  azurerm_route: Route
  azurerm_subnet: Subnet
  azurerm_web_application_firewall_policy: WebApplicationFirewallPolicy

versions:
  azurerm_application_gateway: {cluster: v1beta2}
  azurerm_dns_zone: {cluster: v1beta2}
  azurerm_express_route_circuit: {cluster: v1beta2}
  azurerm_express_route_circuit_peering: {cluster: v1beta2}
  azurerm_express_route_connection: {cluster: v1beta2}
  azurerm_express_route_port: {cluster: v1beta2}
  azurerm_firewall: {cluster: v1beta2}
  azurerm_firewall_policy: {cluster: v1beta2}
  azurerm_frontdoor: {cluster: v1beta2}
  azurerm_frontdoor_custom_https_configuration: {cluster: v1beta2}
  azurerm_frontdoor_rules_engine: {cluster: v1beta2}
  azurerm_local_network_gateway: {cluster: v1beta2}
  azurerm_network_connection_monitor: {cluster: v1beta2}
  azurerm_network_manager: {cluster: v1beta2}
  azurerm_network_packet_capture: {cluster: v1beta2}
  azurerm_network_profile: {cluster: v1beta2}
  azurerm_network_watcher_flow_log: {cluster: v1beta2}
  azurerm_point_to_site_vpn_gateway: {cluster: v1beta2}
  azurerm_private_dns_zone: {cluster: v1beta2}
  azurerm_private_endpoint: {cluster: v1beta2}
  azurerm_route_filter: {cluster: v1beta2}
  azurerm_subnet: {cluster: v1beta2}
  azurerm_traffic_manager_profile: {cluster: v1beta2}
  azurerm_virtual_hub_connection: {cluster: v1beta2}
  azurerm_virtual_network: {cluster: v1beta2}
  azurerm_virtual_network_gateway: {cluster: v1beta2}
  azurerm_virtual_network_gateway_connection: {cluster: v1beta2}
  azurerm_vpn_gateway: {cluster: v1beta2}
  azurerm_vpn_gateway_connection: {cluster: v1beta2}
  azurerm_vpn_server_configuration: {cluster: v1beta2}
  azurerm_vpn_site: {cluster: v1beta2}
  azurerm_web_application_firewall_policy: {cluster: v1beta2}

externalNames:
  azurerm_application_gateway:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/applicationGateways/{externalName}"
  azurerm_application_security_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/applicationSecurityGroups/{externalName}"
  azurerm_bastion_host:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/bastionHosts/{externalName}"
  azurerm_dns_a_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/A/{externalName}"
  azurerm_dns_aaaa_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/AAAA/{externalName}"
  azurerm_dns_caa_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/CAA/{externalName}"
  azurerm_dns_cname_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/CNAME/{externalName}"
  azurerm_dns_mx_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/MX/{externalName}"
  azurerm_dns_ns_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/NS/{externalName}"
  azurerm_dns_ptr_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/PTR/{externalName}"
  azurerm_dns_srv_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/SRV/{externalName}"
  azurerm_dns_txt_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{zone_name}/TXT/{externalName}"
  azurerm_dns_zone:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsZones/{externalName}"
  azurerm_express_route_circuit:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/expressRouteCircuits/{externalName}"
  azurerm_express_route_circuit_authorization:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/expressRouteCircuits/{express_route_circuit_name}/authorizations/{externalName}"
  azurerm_express_route_circuit_connection:
    argument: name
    id: "{peering_id}/connections/{externalName}"
  azurerm_express_route_circuit_peering:
    argument: peering_type
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/expressRouteCircuits/{express_route_circuit_name}/peerings/{externalName}"
  azurerm_express_route_connection:
    argument: name
    id: "{express_route_gateway_id}/expressRouteConnections/{externalName}"
  azurerm_express_route_gateway:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/expressRouteGateways/{externalName}"
  azurerm_express_route_port:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/expressRoutePorts/{externalName}"
  azurerm_firewall:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/azureFirewalls/{externalName}"
  azurerm_firewall_application_rule_collection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/azureFirewalls/{azure_firewall_name}/applicationRuleCollections/{externalName}"
  azurerm_firewall_nat_rule_collection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/azureFirewalls/{azure_firewall_name}/natRuleCollections/{externalName}"
  azurerm_firewall_network_rule_collection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/azureFirewalls/{azure_firewall_name}/networkRuleCollections/{externalName}"
  azurerm_firewall_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/firewallPolicies/{externalName}"
  azurerm_firewall_policy_rule_collection_group:
    argument: name
    id: "{firewall_policy_id}/ruleCollectionGroups/{externalName}"
  azurerm_frontdoor:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/frontDoors/{externalName}"
  azurerm_frontdoor_firewall_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/frontDoorWebApplicationFirewallPolicies/{externalName}"
  azurerm_frontdoor_rules_engine:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/frontdoors/{frontdoor_name}/rulesengines/{externalName}"
  azurerm_ip_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/ipGroups/{externalName}"
  azurerm_lb:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/loadBalancers/{externalName}"
  azurerm_lb_backend_address_pool:
    argument: name
    id: "{loadbalancer_id}/backendAddressPools/{externalName}"
  azurerm_lb_backend_address_pool_address:
    argument: name
    id: "{backend_address_pool_id}/addresses/{externalName}"
  azurerm_lb_nat_pool:
    argument: name
    id: "{loadbalancer_id}/inboundNatPools/{externalName}"
  azurerm_lb_nat_rule:
    argument: name
    id: "{loadbalancer_id}/inboundNatRules/{externalName}"
  azurerm_lb_outbound_rule:
    argument: name
    id: "{loadbalancer_id}/outboundRules/{externalName}"
  azurerm_lb_probe:
    argument: name
    id: "{loadbalancer_id}/probes/{externalName}"
  azurerm_lb_rule:
    argument: name
    id: "{loadbalancer_id}/loadBalancingRules/{externalName}"
  azurerm_local_network_gateway:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/localNetworkGateways/{externalName}"
  azurerm_nat_gateway:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/natGateways/{externalName}"
  azurerm_network_connection_monitor:
    argument: name
    id: "{network_watcher_id}/connectionMonitors/{externalName}"
  azurerm_network_ddos_protection_plan:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/ddosProtectionPlans/{externalName}"
  azurerm_network_interface:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkInterfaces/{externalName}"
  azurerm_network_manager:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkManagers/{externalName}"
  azurerm_network_manager_ipam_pool:
    argument: name
    id: "{network_manager_id}/ipamPools/{externalName}"
  azurerm_network_manager_management_group_connection:
    argument: name
    id: "{management_group_id}/providers/Microsoft.Network/networkManagerConnections/{externalName}"
  azurerm_network_manager_network_group:
    argument: name
    id: "{network_manager_id}/networkGroups/{externalName}"
  azurerm_network_manager_routing_configuration:
    argument: name
    id: "{network_manager_id}/routingConfigurations/{externalName}"
  azurerm_network_manager_static_member:
    argument: name
    id: "{network_group_id}/staticMembers/{externalName}"
  azurerm_network_manager_subscription_connection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/providers/Microsoft.Network/networkManagerConnections/{externalName}"
  azurerm_network_manager_verifier_workspace:
    argument: name
    id: "{network_manager_id}/verifierWorkspaces/{externalName}"
  azurerm_network_packet_capture:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkWatchers/{network_watcher_name}/packetCaptures/{externalName}"
  azurerm_network_profile:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkProfiles/{externalName}"
  azurerm_network_security_group:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/{externalName}"
  azurerm_network_security_rule:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/{network_security_group_name}/securityRules/{externalName}"
  azurerm_network_watcher:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkWatchers/{externalName}"
  azurerm_network_watcher_flow_log:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/networkWatchers/{network_watcher_name}/flowLogs/{externalName}"
  azurerm_point_to_site_vpn_gateway:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/p2sVpnGateways/{externalName}"
  azurerm_private_dns_a_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{zone_name}/A/{externalName}"
  azurerm_private_dns_aaaa_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{zone_name}/AAAA/{externalName}"
  azurerm_private_dns_cname_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{zone_name}/CNAME/{externalName}"
  azurerm_private_dns_mx_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{zone_name}/MX/{externalName}"
  azurerm_private_dns_ptr_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{zone_name}/PTR/{externalName}"
  azurerm_private_dns_resolver:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsResolvers/{externalName}"
  azurerm_private_dns_resolver_dns_forwarding_ruleset:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/dnsForwardingRulesets/{externalName}"
  azurerm_private_dns_resolver_forwarding_rule:
    argument: name
    id: "{dns_forwarding_ruleset_id}/forwardingRules/{externalName}"
  azurerm_private_dns_resolver_inbound_endpoint:
    argument: name
    id: "{private_dns_resolver_id}/inboundEndpoints/{externalName}"
  azurerm_private_dns_resolver_outbound_endpoint:
    argument: name
    id: "{private_dns_resolver_id}/outboundEndpoints/{externalName}"
  azurerm_private_dns_resolver_virtual_network_link:
    argument: name
    id: "{dns_forwarding_ruleset_id}/virtualNetworkLinks/{externalName}"
  azurerm_private_dns_srv_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{zone_name}/SRV/{externalName}"
  azurerm_private_dns_txt_record:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{zone_name}/TXT/{externalName}"
  azurerm_private_dns_zone:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{externalName}"
  azurerm_private_dns_zone_virtual_network_link:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateDnsZones/{private_dns_zone_name}/virtualNetworkLinks/{externalName}"
  azurerm_private_endpoint:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateEndpoints/{externalName}"
  azurerm_private_link_service:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/privateLinkServices/{externalName}"
  azurerm_public_ip:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/publicIPAddresses/{externalName}"
  azurerm_public_ip_prefix:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/publicIPPrefixes/{externalName}"
  azurerm_route:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/routeTables/{route_table_name}/routes/{externalName}"
  azurerm_route_filter:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/routeFilters/{externalName}"
  azurerm_route_map:
    argument: name
    id: "{virtual_hub_id}/routeMaps/{externalName}"
  azurerm_route_server:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualHubs/{externalName}"
  azurerm_route_server_bgp_connection:
    argument: name
    id: "{route_server_id}/bgpConnections/{externalName}"
  azurerm_route_table:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/routeTables/{externalName}"
  azurerm_subnet:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworks/{virtual_network_name}/subnets/{externalName}"
  azurerm_subnet_service_endpoint_storage_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/serviceEndpointPolicies/{externalName}"
  azurerm_traffic_manager_azure_endpoint:
    argument: name
    id: "{profile_id}/AzureEndpoints/{externalName}"
  azurerm_traffic_manager_external_endpoint:
    argument: name
    id: "{profile_id}/ExternalEndpoints/{externalName}"
  azurerm_traffic_manager_nested_endpoint:
    argument: name
    id: "{profile_id}/NestedEndpoints/{externalName}"
  azurerm_traffic_manager_profile:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/trafficManagerProfiles/{externalName}"
  azurerm_virtual_hub:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualHubs/{externalName}"
  azurerm_virtual_hub_connection:
    argument: name
    id: "{virtual_hub_id}/hubVirtualNetworkConnections/{externalName}"
  azurerm_virtual_hub_ip:
    argument: name
    id: "{virtual_hub_id}/ipConfigurations/{externalName}"
  azurerm_virtual_hub_route_table:
    argument: name
    id: "{virtual_hub_id}/hubRouteTables/{externalName}"
  azurerm_virtual_hub_route_table_route:
    argument: name
    id: "{route_table_id}/routes/{externalName}"
  azurerm_virtual_hub_routing_intent:
    argument: name
    id: "{virtual_hub_id}/routingIntent/{externalName}"
  azurerm_virtual_hub_security_partner_provider:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/securityPartnerProviders/{externalName}"
  azurerm_virtual_network:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworks/{externalName}"
  azurerm_virtual_network_dns_servers: {id: "{virtual_network_id}/dnsServers/default"}
  azurerm_virtual_network_gateway:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworkGateways/{externalName}"
  azurerm_virtual_network_gateway_connection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/connections/{externalName}"
  azurerm_virtual_network_peering:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualNetworks/{virtual_network_name}/virtualNetworkPeerings/{externalName}"
  azurerm_virtual_wan:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/virtualWans/{externalName}"
  azurerm_vpn_gateway:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/vpnGateways/{externalName}"
  azurerm_vpn_gateway_connection:
    argument: name
    id: "{vpn_gateway_id}/vpnConnections/{externalName}"
  azurerm_vpn_server_configuration:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/vpnServerConfigurations/{externalName}"
  azurerm_vpn_server_configuration_policy_group:
    argument: name
    id: "{vpn_server_configuration_id}/configurationPolicyGroups/{externalName}"
  azurerm_vpn_site:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/vpnSites/{externalName}"
  azurerm_web_application_firewall_policy:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.Network/applicationGatewayWebApplicationFirewallPolicies/{externalName}"

references:
  azurerm_dns_a_record:
    target_resource_id: azurerm_public_ip.id
    zone_name: azurerm_dns_zone
  azurerm_dns_aaaa_record:
    target_resource_id: azurerm_public_ip.id
    zone_name: azurerm_dns_zone
  azurerm_dns_caa_record:
    zone_name: azurerm_dns_zone
  azurerm_dns_cname_record:
    target_resource_id: azurerm_dns_cname_record.id
    zone_name: azurerm_dns_zone
  azurerm_dns_mx_record:
    zone_name: azurerm_dns_zone
  azurerm_dns_ns_record:
    zone_name: azurerm_dns_zone
  azurerm_dns_ptr_record:
    zone_name: azurerm_dns_zone
  azurerm_dns_srv_record:
    zone_name: azurerm_dns_zone
  azurerm_dns_txt_record:
    zone_name: azurerm_dns_zone
  azurerm_express_route_circuit_authorization:
    express_route_circuit_name: azurerm_express_route_circuit
  azurerm_express_route_circuit_connection:
    peer_peering_id: azurerm_express_route_circuit_peering.id
    peering_id: azurerm_express_route_circuit_peering.id
  azurerm_express_route_circuit_peering:
    express_route_circuit_name: azurerm_express_route_circuit
  azurerm_express_route_connection:
    express_route_circuit_peering_id: azurerm_express_route_circuit_peering.id
    express_route_gateway_id: azurerm_express_route_gateway.id
  azurerm_express_route_gateway:
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_firewall_application_rule_collection:
    azure_firewall_name: azurerm_firewall
  azurerm_firewall_nat_rule_collection:
    azure_firewall_name: azurerm_firewall
    rule.destination_addresses: azurerm_public_ip.ip_address
  azurerm_firewall_network_rule_collection:
    azure_firewall_name: azurerm_firewall
  azurerm_firewall_policy_rule_collection_group:
    firewall_policy_id: azurerm_firewall_policy.id
  azurerm_frontdoor_custom_https_configuration:
    custom_https_configuration.azure_key_vault_certificate_vault_id: azurerm_key_vault_key.id
  azurerm_frontdoor_rules_engine:
    frontdoor_name: azurerm_frontdoor
  azurerm_lb_backend_address_pool:
    loadbalancer_id: azurerm_lb.id
  azurerm_lb_backend_address_pool_address:
    backend_address_pool_id: azurerm_lb_backend_address_pool.id
  azurerm_lb_nat_pool:
    loadbalancer_id: azurerm_lb.id
  azurerm_lb_nat_rule:
    backend_address_pool_id: azurerm_lb_backend_address_pool.id
    loadbalancer_id: azurerm_lb.id
  azurerm_lb_outbound_rule:
    backend_address_pool_id: azurerm_lb_backend_address_pool.id
    loadbalancer_id: azurerm_lb.id
  azurerm_lb_probe:
    loadbalancer_id: azurerm_lb.id
  azurerm_lb_rule:
    loadbalancer_id: azurerm_lb.id
  azurerm_nat_gateway_public_ip_association:
    nat_gateway_id: azurerm_nat_gateway.id
  azurerm_nat_gateway_public_ip_prefix_association:
    nat_gateway_id: azurerm_nat_gateway.id
    public_ip_prefix_id: azurerm_public_ip_prefix.id
  azurerm_network_connection_monitor:
    network_watcher_id: azurerm_network_watcher.id
    output_workspace_resource_ids: azurerm_log_analytics_workspace.id
  azurerm_network_interface_application_security_group_association:
    application_security_group_id: azurerm_application_security_group.id
    network_interface_id: azurerm_network_interface.id
  azurerm_network_interface_backend_address_pool_association:
    backend_address_pool_id: azurerm_lb_backend_address_pool.id
    network_interface_id: azurerm_network_interface.id
  azurerm_network_interface_nat_rule_association:
    nat_rule_id: azurerm_lb_nat_rule.id
    network_interface_id: azurerm_network_interface.id
  azurerm_network_interface_security_group_association:
    network_interface_id: azurerm_network_interface.id
  azurerm_network_manager_ipam_pool:
    network_manager_id: azurerm_network_manager.id
    parent_pool_name: azurerm_network_manager_ipam_pool
  azurerm_network_manager_management_group_connection:
    management_group_id: azurerm_management_group.id
    network_manager_id: azurerm_network_manager.id
  azurerm_network_manager_network_group:
    network_manager_id: azurerm_network_manager.id
  azurerm_network_manager_routing_configuration:
    network_manager_id: azurerm_network_manager.id
  azurerm_network_manager_static_member:
    network_group_id: azurerm_network_manager_network_group.id
    target_virtual_network_id: azurerm_virtual_network.id
  azurerm_network_manager_subscription_connection:
    network_manager_id: azurerm_network_manager.id
  azurerm_network_manager_verifier_workspace:
    network_manager_id: azurerm_network_manager.id
  azurerm_network_packet_capture:
    network_watcher_name: azurerm_network_watcher
  azurerm_network_security_rule:
    network_security_group_name: azurerm_network_security_group
  azurerm_network_watcher_flow_log:
    network_watcher_name: azurerm_network_watcher
    target_resource_id: azurerm_network_security_group.id
    traffic_analytics.workspace_id: azurerm_log_analytics_workspace.workspace_id
    traffic_analytics.workspace_resource_id: azurerm_log_analytics_workspace.id
  azurerm_point_to_site_vpn_gateway:
    vpn_server_configuration_id: azurerm_vpn_server_configuration.id
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_private_dns_a_record:
    zone_name: azurerm_private_dns_zone
  azurerm_private_dns_aaaa_record:
    zone_name: azurerm_private_dns_zone
  azurerm_private_dns_cname_record:
    zone_name: azurerm_private_dns_zone
  azurerm_private_dns_mx_record:
    zone_name: azurerm_private_dns_zone
  azurerm_private_dns_ptr_record:
    zone_name: azurerm_private_dns_zone
  azurerm_private_dns_resolver_dns_forwarding_ruleset:
    private_dns_resolver_outbound_endpoint_ids: azurerm_private_dns_resolver_outbound_endpoint.id
  azurerm_private_dns_resolver_forwarding_rule:
    dns_forwarding_ruleset_id: azurerm_private_dns_resolver_dns_forwarding_ruleset.id
  azurerm_private_dns_resolver_inbound_endpoint:
    private_dns_resolver_id: azurerm_private_dns_resolver.id
  azurerm_private_dns_resolver_outbound_endpoint:
    private_dns_resolver_id: azurerm_private_dns_resolver.id
  azurerm_private_dns_resolver_virtual_network_link:
    dns_forwarding_ruleset_id: azurerm_private_dns_resolver_dns_forwarding_ruleset.id
  azurerm_private_dns_srv_record:
    zone_name: azurerm_private_dns_zone
  azurerm_private_dns_txt_record:
    zone_name: azurerm_private_dns_zone
  azurerm_private_dns_zone_virtual_network_link:
    private_dns_zone_name: azurerm_private_dns_zone
  azurerm_private_endpoint:
    private_dns_zone_group.private_dns_zone_ids: azurerm_private_dns_zone.id
  azurerm_private_endpoint_application_security_group_association:
    application_security_group_id: azurerm_application_security_group.id
    private_endpoint_id: azurerm_private_endpoint.id
  azurerm_route:
    route_table_name: azurerm_route_table
  azurerm_route_map:
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_route_server_bgp_connection:
    route_server_id: azurerm_route_server.id
  azurerm_subnet:
    virtual_network_name: azurerm_virtual_network
  azurerm_subnet_nat_gateway_association:
    nat_gateway_id: azurerm_nat_gateway.id
  azurerm_subnet_route_table_association:
    route_table_id: azurerm_route_table.id
  azurerm_subnet_service_endpoint_storage_policy:
    definition.service_resources: azurerm_resource_group.id
  azurerm_traffic_manager_azure_endpoint:
    profile_id: azurerm_traffic_manager_profile.id
    target_resource_id: azurerm_public_ip.id
  azurerm_traffic_manager_external_endpoint:
    profile_id: azurerm_traffic_manager_profile.id
  azurerm_traffic_manager_nested_endpoint:
    profile_id: azurerm_traffic_manager_profile.id
    target_resource_id: azurerm_traffic_manager_profile.id
  azurerm_virtual_hub:
    virtual_wan_id: azurerm_virtual_wan.id
  azurerm_virtual_hub_connection:
    remote_virtual_network_id: azurerm_virtual_network.id
    routing.associated_route_table_id: azurerm_virtual_hub_route_table.id
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_virtual_hub_ip:
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_virtual_hub_route_table:
    route.next_hop: azurerm_virtual_hub_connection.id
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_virtual_hub_route_table_route:
    next_hop: azurerm_virtual_hub_connection.id
    route_table_id: azurerm_virtual_hub_route_table.id
  azurerm_virtual_hub_routing_intent:
    routing_policy.next_hop: azurerm_firewall.id
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_virtual_hub_security_partner_provider:
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_virtual_network_gateway_connection:
    local_network_gateway_id: azurerm_local_network_gateway.id
    peer_virtual_network_gateway_id: azurerm_virtual_network_gateway.id
    virtual_network_gateway_id: azurerm_virtual_network_gateway.id
  azurerm_virtual_network_peering:
    remote_virtual_network_id: azurerm_virtual_network.id
    virtual_network_name: azurerm_virtual_network
  azurerm_vpn_gateway:
    virtual_hub_id: azurerm_virtual_hub.id
  azurerm_vpn_gateway_connection:
    remote_vpn_site_id: azurerm_vpn_site.id
    vpn_gateway_id: azurerm_vpn_gateway.id
  azurerm_vpn_server_configuration_policy_group:
    vpn_server_configuration_id: azurerm_vpn_server_configuration.id
  azurerm_vpn_site:
    virtual_wan_id: azurerm_virtual_wan.id

fields:
  azurerm_application_gateway:
    indexed: [frontend_ip_configuration, gateway_ip_configuration]
  azurerm_route_filter:
    asObject: [rule]
  azurerm_virtual_network:
    omit: [dns_servers, subnet]
    asObject: [subnet.delegation, subnet.delegation.service_delegation]

lifecycle:
  azurerm_virtual_machine:
    deletionArguments: [delete_os_disk_on_termination, delete_data_disks_on_termination]
