group: directconnect

kinds:
  aws_dx_*: "*"

references:
  aws_dx_bgp_peer:
    virtual_interface_id: aws_dx_private_virtual_interface.id
  aws_dx_connection_association:
    connection_id: aws_dx_connection.id
    lag_id: aws_dx_lag.id
  aws_dx_gateway_association:
    associated_gateway_id: aws_vpn_gateway.id
    dx_gateway_id: aws_dx_gateway.id
  aws_dx_gateway_association_proposal:
    associated_gateway_id: aws_vpn_gateway.id
    dx_gateway_id: aws_dx_gateway.id
    dx_gateway_owner_account_id: aws_dx_gateway.owner_account_id
  aws_dx_hosted_private_virtual_interface:
    connection_id: aws_dx_connection
  aws_dx_hosted_private_virtual_interface_accepter:
    vpn_gateway_id: aws_vpn_gateway.id
    virtual_interface_id: aws_dx_hosted_private_virtual_interface
  aws_dx_hosted_public_virtual_interface:
    connection_id: aws_dx_connection
  aws_dx_hosted_public_virtual_interface_accepter:
    virtual_interface_id: aws_dx_hosted_public_virtual_interface
  aws_dx_hosted_transit_virtual_interface:
    connection_id: aws_dx_connection
  aws_dx_hosted_transit_virtual_interface_accepter:
    dx_gateway_id: aws_dx_gateway.id
    virtual_interface_id: aws_dx_hosted_transit_virtual_interface
  aws_dx_private_virtual_interface:
    connection_id: aws_dx_connection
    vpn_gateway_id: aws_vpn_gateway
  aws_dx_public_virtual_interface:
    connection_id: aws_dx_connection
  aws_dx_transit_virtual_interface:
    connection_id: aws_dx_connection.id
    dx_gateway_id: aws_dx_gateway.id
