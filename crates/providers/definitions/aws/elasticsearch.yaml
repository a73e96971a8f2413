group: elasticsearch

kinds:
  aws_elasticsearch_*: "*"

versions:
  aws_elasticsearch_domain: {cluster: v1beta2}
  aws_elasticsearch_domain_saml_options: {cluster: v1beta2}

externalNames:
  aws_elasticsearch_domain:
    argument: domain_name
    id: "arn:{provider.partition}:es:{provider.region}:{provider.account_id}:domain/{externalName}"
    importId: "{externalName}"
  aws_elasticsearch_domain_saml_options: {argument: domain_name}

references:
  aws_elasticsearch_domain:
    log_publishing_options.cloudwatch_log_group_arn: aws_cloudwatch_log_group.arn
    vpc_options.security_group_ids: aws_security_group.id
  aws_elasticsearch_domain_policy:
    domain_name: aws_elasticsearch_domain
