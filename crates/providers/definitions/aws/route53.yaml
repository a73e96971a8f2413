group: route53

kinds:
  aws_route53_*: "*"
  aws_route53_resolver_config: ResolverConfig

versions:
  aws_route53_record: {cluster: v1beta2}

externalNames:
  aws_route53_records_exclusive:
    fromState: "{zone_id}"
    unverified: true

references:
  aws_route53_health_check:
    child_healthchecks: aws_route53_health_check.id
    cloudwatch_alarm_name: aws_cloudwatch_metric_alarm
  aws_route53_hosted_zone_dnssec:
    hosted_zone_id: aws_route53_zone
  aws_route53_query_log:
    cloudwatch_log_group_arn: aws_cloudwatch_log_group.arn
    zone_id: aws_route53_zone.zone_id
  aws_route53_record:
    health_check_id: aws_route53_health_check
    records: aws_eip.public_ip
    zone_id: aws_route53_zone
  aws_route53_resolver_config:
    resource_id: aws_vpc.id
  aws_route53_traffic_policy_instance:
    hosted_zone_id: aws_route53_zone
    traffic_policy_id: aws_route53_traffic_policy
  aws_route53_vpc_association_authorization:
    zone_id: aws_route53_zone
  aws_route53_zone:
    delegation_set_id: aws_route53_delegation_set
    vpc.vpc_id: aws_vpc.id
  aws_route53_zone_association:
    zone_id: aws_route53_zone.zone_id
