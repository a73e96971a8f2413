group: networkmanager

kinds:
  aws_networkmanager_*: "*"

versions:
  aws_networkmanager_connect_attachment: {cluster: v1beta2}
  aws_networkmanager_device: {cluster: v1beta2}
  aws_networkmanager_link: {cluster: v1beta2}
  aws_networkmanager_site: {cluster: v1beta2}
  aws_networkmanager_vpc_attachment: {cluster: v1beta2}

externalNames:
  aws_networkmanager_attachment_routing_policy_label:
    fromState: "{attachment_id},{core_network_id}"
    unverified: true
  aws_networkmanager_customer_gateway_association:
    id: "{global_network_id},{customer_gateway_arn}"
  aws_networkmanager_link_association: {id: "{global_network_id},{link_id},{device_id}"}
  aws_networkmanager_prefix_list_association:
    fromState: "{core_network_id},{prefix_list_arn}"
    unverified: true
  aws_networkmanager_transit_gateway_connect_peer_association:
    id: "{global_network_id},{transit_gateway_connect_peer_arn}"
  aws_networkmanager_transit_gateway_registration: {id: "{global_network_id},{transit_gateway_arn}"}

references:
  aws_networkmanager_attachment_accepter:
    attachment_id: aws_networkmanager_vpc_attachment.id
    attachment_type: aws_networkmanager_vpc_attachment.attachment_type
  aws_networkmanager_connect_attachment:
    core_network_id: aws_networkmanager_core_network
    edge_location: aws_networkmanager_vpc_attachment.edge_location
    transport_attachment_id: aws_networkmanager_vpc_attachment.id
  aws_networkmanager_connection:
    connected_device_id: aws_networkmanager_device.id
    device_id: aws_networkmanager_device.id
    global_network_id: aws_networkmanager_global_network.id
  aws_networkmanager_core_network:
    global_network_id: aws_networkmanager_global_network.id
  aws_networkmanager_customer_gateway_association:
    customer_gateway_arn: aws_customer_gateway.arn
    device_id: aws_networkmanager_device.id
    global_network_id: aws_networkmanager_global_network.id
  aws_networkmanager_device:
    global_network_id: aws_networkmanager_global_network.id
    site_id: aws_networkmanager_site.id
  aws_networkmanager_link:
    global_network_id: aws_networkmanager_global_network.id
    site_id: aws_networkmanager_site
  aws_networkmanager_link_association:
    device_id: aws_networkmanager_device
    global_network_id: aws_networkmanager_global_network.id
    link_id: aws_networkmanager_link.id
  aws_networkmanager_site:
    global_network_id: aws_networkmanager_global_network.id
  aws_networkmanager_transit_gateway_connect_peer_association:
    device_id: aws_networkmanager_device.id
    global_network_id: aws_networkmanager_global_network.id
    transit_gateway_connect_peer_arn: aws_ec2_transit_gateway_connect_peer.arn
  aws_networkmanager_transit_gateway_registration:
    global_network_id: aws_networkmanager_global_network.id
    transit_gateway_arn: aws_ec2_transit_gateway.arn
  aws_networkmanager_vpc_attachment:
    core_network_id: aws_networkmanager_core_network
    subnet_arns: aws_subnet.arn
    vpc_arn: aws_vpc.arn
