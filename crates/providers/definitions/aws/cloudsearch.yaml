group: cloudsearch

kinds:
  aws_cloudsearch_*: "*"

versions:
  aws_cloudsearch_domain: {cluster: v1beta2}

externalNames:
  aws_cloudsearch_domain: {argument: name}

references:
  aws_cloudsearch_domain_service_access_policy:
    domain_name: aws_cloudsearch_domain.id
