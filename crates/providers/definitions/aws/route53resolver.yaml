group: route53resolver

kinds:
  aws_route53_resolver_*: "*"

references:
  aws_route53_resolver_dnssec_config:
    resource_id: aws_vpc.id
  aws_route53_resolver_endpoint:
    ip_address.subnet_id: aws_subnet.id
  aws_route53_resolver_query_log_config_association:
    resolver_query_log_config_id: aws_route53_resolver_query_log_config.id
    resource_id: aws_vpc.id
  aws_route53_resolver_rule:
    resolver_endpoint_id: aws_route53_resolver_endpoint.id
  aws_route53_resolver_rule_association:
    resolver_rule_id: aws_route53_resolver_rule.id
