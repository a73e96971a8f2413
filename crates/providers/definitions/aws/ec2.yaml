group: ec2

kinds:
  aws_ami_*: AMI*
  aws_default_*: Default*
  aws_ebs_*: EBS*
  aws_ec2_*: "*"
  aws_eip_*: EIP*
  aws_internet_*: Internet*
  aws_nat_*: NAT*
  aws_network_*: Network*
  aws_route_*: Route*
  aws_security_*: Security*
  aws_spot_*: Spot*
  aws_vpc_*: VPC*
  aws_vpc_security_*: Security*
  aws_vpn_*: VPN*
  aws_ami: AMI
  aws_customer_gateway: CustomerGateway
  aws_egress_only_internet_gateway: EgressOnlyInternetGateway
  aws_eip: EIP
  aws_flow_log: FlowLog
  aws_instance: Instance
  aws_key_pair: KeyPair
  aws_launch_template: LaunchTemplate
  aws_main_route_table_association: MainRouteTableAssociation
  aws_placement_group: PlacementGroup
  aws_route: Route
  aws_snapshot_create_volume_permission: SnapshotCreateVolumePermission
  aws_subnet: Subnet
  aws_volume_attachment: VolumeAttachment
  aws_vpc: VPC

plurals:
  aws_ec2_network_insights_analysis: networkinsightsanalyses

versions:
  aws_ebs_snapshot_import: {cluster: v1beta2}
  aws_ec2_traffic_mirror_filter_rule: {cluster: v1beta2}
  aws_flow_log: {cluster: v1beta2}
  aws_instance: {cluster: v1beta2}
  aws_launch_template: {cluster: v1beta2}
  aws_route: {cluster: v1beta2}
  aws_spot_fleet_request: {cluster: v1beta2}
  aws_spot_instance_request: {cluster: v1beta2}
  aws_vpc_endpoint: {cluster: v1beta2}
  aws_vpc_ipam_pool_cidr: {cluster: v1beta2}
  aws_vpc_peering_connection: {cluster: v1beta2}
  aws_vpc_peering_connection_accepter: {cluster: v1beta2}
  aws_vpc_peering_connection_options: {cluster: v1beta2}
  aws_vpn_connection: {cluster: v1beta2}

externalNames:
  aws_ec2_allowed_images_settings:
    fromState: "{region}"
    unverified: true
  aws_ec2_availability_zone_group: {argument: group_name}
  aws_ec2_default_credit_specification:
    fromState: "{instance_family}"
    unverified: true
  aws_ec2_tag: {id: "{resource_id},{key}"}
  aws_ec2_transit_gateway_metering_policy:
    fromState: "{transit_gateway_metering_policy_id}"
    unverified: true
  aws_ec2_transit_gateway_metering_policy_entry:
    fromState: "{transit_gateway_metering_policy_id},{policy_rule_number}"
    unverified: true
  aws_key_pair: {argument: key_name}
  aws_nat_gateway_eip_association:
    fromState: "{nat_gateway_id},{allocation_id}"
    unverified: true
  aws_network_interface_permission:
    fromState: "{network_interface_permission_id}"
    unverified: true
  aws_placement_group: {argument: name}
  aws_route:
    importId: "{route_table_id}_{destination_cidr_block|destination_ipv6_cidr_block|destination_prefix_list_id}"
  aws_route_table_association: {importId: "{subnet_id|gateway_id}/{route_table_id}"}
  aws_vpc_endpoint_connection_accepter: {id: "{vpc_endpoint_service_id}_{vpc_endpoint_id}"}
  aws_vpc_endpoint_private_dns:
    fromState: "{vpc_endpoint_id}"
    unverified: true
  aws_vpc_endpoint_route_table_association: {importId: "{vpc_endpoint_id}/{route_table_id}"}
  aws_vpc_endpoint_service_private_dns_verification:
    fromState: "{service_id}"
    unverified: true
  aws_vpc_endpoint_subnet_association: {importId: "{vpc_endpoint_id}/{subnet_id}"}
  aws_vpc_route_server:
    fromState: "{route_server_id}"
    unverified: true
  aws_vpc_route_server_endpoint:
    fromState: "{route_server_endpoint_id}"
    unverified: true
  aws_vpc_route_server_peer:
    fromState: "{route_server_peer_id}"
    unverified: true
  aws_vpc_route_server_propagation:
    fromState: "{route_server_id},{route_table_id}"
    unverified: true
  aws_vpc_route_server_vpc_association:
    fromState: "{route_server_id},{vpc_id}"
    unverified: true
  aws_vpc_security_group_rules_exclusive:
    fromState: "{security_group_id}"
    unverified: true
  aws_vpc_security_group_vpc_association:
    fromState: "{security_group_id},{vpc_id}"
    unverified: true
  aws_vpn_concentrator:
    fromState: "{vpn_concentrator_id}"
    unverified: true

references:
  aws_ami:
    ebs_block_device.snapshot_id: aws_ebs_snapshot
  aws_ami_copy:
    kms_key_id: aws_kms_key
    source_ami_id: aws_ami
  aws_ami_launch_permission:
    image_id: aws_ami
  aws_default_network_acl:
    default_network_acl_id: aws_vpc.default_network_acl_id
    ingress.cidr_block: aws_default_vpc.cidr_block
  aws_default_route_table:
    default_route_table_id: aws_vpc.default_route_table_id
    route.gateway_id: aws_internet_gateway.id
    route.egress_only_gateway_id: aws_egress_only_internet_gateway.id
  aws_ebs_default_kms_key:
    key_arn: aws_kms_key.arn
  aws_ebs_snapshot:
    volume_id: aws_ebs_volume.id
  aws_ebs_snapshot_copy:
    kms_key_id: aws_kms_key
    source_snapshot_id: aws_ebs_snapshot.id
  aws_ebs_snapshot_import:
    kms_key_id: aws_kms_key
  aws_ebs_volume:
    kms_key_id: aws_kms_key
  aws_ec2_fleet:
    launch_template_config.launch_template_specification.launch_template_id: aws_launch_template.id
    launch_template_config.launch_template_specification.version: aws_launch_template.latest_version
  aws_ec2_instance_state:
    instance_id: aws_instance.id
  aws_ec2_managed_prefix_list:
    entry.cidr: aws_vpc_ipv4_cidr_block_association.cidr_block
  aws_ec2_managed_prefix_list_entry:
    cidr: aws_vpc.cidr_block
    prefix_list_id: aws_ec2_managed_prefix_list.id
  aws_ec2_network_insights_analysis:
    network_insights_path_id: aws_ec2_network_insights_path.id
  aws_ec2_network_insights_path:
    destination: aws_network_interface.id
    source: aws_network_interface.id
  aws_ec2_traffic_mirror_filter_rule:
    traffic_mirror_filter_id: aws_ec2_traffic_mirror_filter.id
  aws_ec2_transit_gateway_connect:
    transit_gateway_id: aws_ec2_transit_gateway.id
    transport_attachment_id: aws_ec2_transit_gateway_vpc_attachment.id
  aws_ec2_transit_gateway_connect_peer:
    transit_gateway_attachment_id: aws_ec2_transit_gateway_connect.id
  aws_ec2_transit_gateway_multicast_domain_association:
    transit_gateway_attachment_id: aws_ec2_transit_gateway_vpc_attachment.id
    transit_gateway_multicast_domain_id: aws_ec2_transit_gateway_multicast_domain.id
  aws_ec2_transit_gateway_multicast_group_member:
    network_interface_id: aws_network_interface.id
    transit_gateway_multicast_domain_id: aws_ec2_transit_gateway_multicast_domain.id
  aws_ec2_transit_gateway_multicast_group_source:
    network_interface_id: aws_network_interface.id
    transit_gateway_multicast_domain_id: aws_ec2_transit_gateway_multicast_domain.id
  aws_ec2_transit_gateway_peering_attachment:
    peer_transit_gateway_id: aws_ec2_transit_gateway.id
    transit_gateway_id: aws_ec2_transit_gateway.id
  aws_ec2_transit_gateway_peering_attachment_accepter:
    transit_gateway_attachment_id: aws_ec2_transit_gateway_peering_attachment.id
  aws_ec2_transit_gateway_policy_table:
    transit_gateway_id: aws_ec2_transit_gateway.id
  aws_ec2_transit_gateway_prefix_list_reference:
    prefix_list_id: aws_ec2_managed_prefix_list.id
    transit_gateway_attachment_id: aws_ec2_transit_gateway_vpc_attachment.id
    transit_gateway_route_table_id: aws_ec2_transit_gateway.association_default_route_table_id
  aws_ec2_transit_gateway_route:
    transit_gateway_attachment_id: aws_ec2_transit_gateway_vpc_attachment
    transit_gateway_route_table_id: aws_ec2_transit_gateway_route_table
  aws_ec2_transit_gateway_route_table_association:
    transit_gateway_attachment_id: aws_ec2_transit_gateway_vpc_attachment
    transit_gateway_route_table_id: aws_ec2_transit_gateway_route_table
  aws_ec2_transit_gateway_route_table_propagation:
    transit_gateway_attachment_id: aws_ec2_transit_gateway_vpc_attachment
    transit_gateway_route_table_id: aws_ec2_transit_gateway_route_table
  aws_ec2_transit_gateway_vpc_attachment_accepter:
    transit_gateway_attachment_id: aws_ec2_transit_gateway_vpc_attachment
  aws_eip:
    instance: aws_instance
    network_interface: aws_network_interface
  aws_eip_association:
    allocation_id: aws_eip.id
    instance_id: aws_instance.id
  aws_flow_log:
    deliver_cross_account_role: aws_iam_role.arn
    log_destination: aws_cloudwatch_log_group.arn
  aws_instance:
    ebs_block_device.kms_key_id: aws_kms_key
    primary_network_interface.network_interface_id: aws_network_interface.id
    root_block_device.kms_key_id: aws_kms_key
  aws_launch_template:
    iam_instance_profile.arn: aws_iam_instance_profile.arn
    iam_instance_profile.name: aws_iam_instance_profile
    network_interfaces.security_groups:
      to: aws_security_group
      ref: securityGroupRefs
      selector: securityGroupSelector
    security_group_names:
      to: aws_security_group
      ref: securityGroupNameRefs
      selector: securityGroupNameSelector
  aws_main_route_table_association:
    route_table_id: aws_route_table
  aws_nat_gateway:
    allocation_id: aws_eip.id
    availability_zone_address.allocation_ids: aws_eip.id
    secondary_allocation_ids: aws_eip.id
  aws_network_acl_rule:
    network_acl_id: aws_network_acl.id
  aws_network_interface:
    security_groups:
      to: aws_security_group
      ref: securityGroupRefs
      selector: securityGroupSelector
  aws_network_interface_attachment:
    instance_id: aws_instance.id
    network_interface_id: aws_network_interface.id
  aws_network_interface_sg_attachment:
    network_interface_id: aws_instance.primary_network_interface_id
  aws_route:
    destination_prefix_list_id: aws_ec2_managed_prefix_list
    egress_only_gateway_id: aws_egress_only_internet_gateway.id
    gateway_id: aws_internet_gateway
    nat_gateway_id: aws_nat_gateway
    route_table_id: aws_route_table
    vpc_endpoint_id: aws_vpc_endpoint
    vpc_peering_connection_id: aws_vpc_peering_connection
  aws_route_table_association:
    gateway_id: aws_internet_gateway.id
    route_table_id: aws_route_table
  aws_security_group_rule:
    cidr_blocks: aws_vpc.cidr_block
    ipv6_cidr_blocks: aws_vpc.ipv6_cidr_block
    prefix_list_ids:
      to: aws_ec2_managed_prefix_list
      ref: prefixListIdRefs
      selector: prefixListIdSelector
    source_security_group_id: aws_security_group
  aws_snapshot_create_volume_permission:
    snapshot_id: aws_ebs_snapshot.id
  aws_spot_fleet_request:
    launch_specification.iam_instance_profile_arn: aws_iam_instance_profile.arn
    launch_template_config.launch_template_specification.id: aws_launch_template.id
    launch_template_config.launch_template_specification.version: aws_launch_template.latest_version
  aws_subnet:
    ipv4_ipam_pool_id: aws_vpc_ipam_pool.id
  aws_volume_attachment:
    instance_id: aws_instance.id
    volume_id: aws_ebs_volume.id
  aws_vpc:
    ipv4_ipam_pool_id: aws_vpc_ipam_pool.id
  aws_vpc_dhcp_options_association:
    dhcp_options_id: aws_vpc_dhcp_options.id
  aws_vpc_endpoint:
    resource_configuration_arn: aws_vpclattice_resource_configuration.arn
    service_name: aws_vpc_endpoint_service.service_name
    service_network_arn: aws_vpclattice_service_network.arn
    subnet_configuration.subnet_id: aws_subnet.id
  aws_vpc_endpoint_connection_accepter:
    vpc_endpoint_id: aws_vpc_endpoint.id
    vpc_endpoint_service_id: aws_vpc_endpoint_service.id
  aws_vpc_endpoint_connection_notification:
    connection_notification_arn: aws_sns_topic.arn
    vpc_endpoint_service_id: aws_vpc_endpoint_service.id
  aws_vpc_endpoint_route_table_association:
    route_table_id: aws_route_table.id
    vpc_endpoint_id: aws_vpc_endpoint.id
  aws_vpc_endpoint_security_group_association:
    vpc_endpoint_id: aws_vpc_endpoint.id
  aws_vpc_endpoint_service:
    gateway_load_balancer_arns: aws_lb.arn
    network_load_balancer_arns: aws_lb.arn
  aws_vpc_endpoint_service_allowed_principal:
    vpc_endpoint_service_id: aws_vpc_endpoint_service.id
  aws_vpc_endpoint_subnet_association:
    vpc_endpoint_id: aws_vpc_endpoint.id
  aws_vpc_ipam_pool:
    ipam_scope_id: aws_vpc_ipam_scope
    source_ipam_pool_id: aws_vpc_ipam_pool.id
    source_resource.resource_id: aws_vpc.id
  aws_vpc_ipam_pool_cidr:
    ipam_pool_id: aws_vpc_ipam_pool.id
  aws_vpc_ipam_pool_cidr_allocation:
    ipam_pool_id: aws_vpc_ipam_pool.id
  aws_vpc_ipam_scope:
    ipam_id: aws_vpc_ipam
  aws_vpc_ipv6_cidr_block_association:
    ipv6_ipam_pool_id: aws_vpc_ipam_pool.id
  aws_vpc_peering_connection:
    peer_vpc_id: aws_vpc
  aws_vpc_peering_connection_accepter:
    vpc_peering_connection_id: aws_vpc_peering_connection.id
  aws_vpc_peering_connection_options:
    vpc_peering_connection_id: aws_vpc_peering_connection.id
  aws_vpc_security_group_egress_rule:
    prefix_list_id: aws_ec2_managed_prefix_list
    referenced_security_group_id: aws_security_group
  aws_vpc_security_group_ingress_rule:
    prefix_list_id: aws_ec2_managed_prefix_list
    referenced_security_group_id: aws_security_group
  aws_vpn_connection:
    customer_gateway_id: aws_customer_gateway.id
    transit_gateway_id: aws_ec2_transit_gateway.id
    type: aws_customer_gateway.type
    vpn_gateway_id: aws_vpn_gateway
  aws_vpn_connection_route:
    vpn_connection_id: aws_vpn_connection.id
  aws_vpn_gateway_attachment:
    vpn_gateway_id: aws_vpn_gateway.id
  aws_vpn_gateway_route_propagation:
    route_table_id: aws_route_table.id
    vpn_gateway_id: aws_vpn_gateway.id

fields:
  aws_instance:
    omit: [security_groups]
  aws_launch_template:
    omit: [name_prefix]
  aws_network_acl:
    omit: [egress, ingress]
  aws_network_interface:
    omit: [attachment]
  aws_route_table:
    omit: [propagating_vgws, route]
  aws_security_group:
    omit: [egress, ingress, name_prefix]
  aws_vpc_endpoint:
    omit: [route_table_ids, security_group_ids, subnet_ids]
  aws_vpc_endpoint_service:
    omit: [allowed_principals]
  aws_vpc_peering_connection:
    omit: [accepter, requester]

lifecycle:
  aws_ebs_volume:
    deletionArguments: [final_snapshot]
  aws_route:
    cloudOwned: {gateway_id: local}
  aws_route_table_association:
    cloudOwned: {gateway_id: "", subnet_id: ""}
  aws_spot_fleet_request:
    deletionArguments: [terminate_instances_on_delete]
  aws_volume_attachment:
    deletionArguments: [stop_instance_before_detaching]
