group: networkfirewall

kinds:
  aws_networkfirewall_*: "*"

versions:
  aws_networkfirewall_firewall: {cluster: v1beta2}
  aws_networkfirewall_firewall_policy: {cluster: v1beta2}
  aws_networkfirewall_logging_configuration: {cluster: v1beta2}
  aws_networkfirewall_rule_group: {cluster: v1beta2}

externalNames:
  aws_networkfirewall_firewall_policy:
    argument: name
    id: "arn:{provider.partition}:network-firewall:{provider.region}:{provider.account_id}:firewall-policy/{externalName}"
    wholeIdPrefix: "arn:"
  aws_networkfirewall_firewall_transit_gateway_attachment_accepter:
    fromState: "{transit_gateway_attachment_id}"
    unverified: true
  aws_networkfirewall_rule_group: {unverified: true}
  aws_networkfirewall_vpc_endpoint_association:
    fromState: "{vpc_endpoint_association_id}"
    unverified: true

references:
  aws_networkfirewall_firewall:
    firewall_policy_arn: aws_networkfirewall_firewall_policy.arn
    subnet_mapping.subnet_id: aws_subnet.id
    transit_gateway_id: aws_ec2_transit_gateway.id
  aws_networkfirewall_firewall_policy:
    firewall_policy.stateful_rule_group_reference.resource_arn: aws_networkfirewall_rule_group.arn
    firewall_policy.stateless_rule_group_reference.resource_arn: aws_networkfirewall_rule_group.arn
  aws_networkfirewall_logging_configuration:
    firewall_arn: aws_networkfirewall_firewall.arn
  aws_networkfirewall_rule_group:
    rule_group.reference_sets.ip_set_references.ip_set_reference.reference_arn: aws_ec2_managed_prefix_list.arn
