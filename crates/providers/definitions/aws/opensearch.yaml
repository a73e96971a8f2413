group: opensearch

kinds:
  aws_opensearch_*: "*"

versions:
  aws_opensearch_domain: {cluster: v1beta2}
  aws_opensearch_domain_saml_options: {cluster: v1beta2}

externalNames:
  aws_opensearch_authorize_vpc_endpoint_access:
    fromState: "{domain_name},{account}"
    unverified: true

references:
  aws_opensearch_domain:
    log_publishing_options.cloudwatch_log_group_arn: aws_cloudwatch_log_group.arn
  aws_opensearch_domain_policy:
    domain_name: aws_opensearch_domain.domain_name
  aws_opensearch_domain_saml_options:
    domain_name: aws_opensearch_domain.domain_name

fields:
  aws_opensearch_domain:
    omit: [access_policies]

connection:
  aws_opensearch_domain:
    endpoint: "{endpoint}"
