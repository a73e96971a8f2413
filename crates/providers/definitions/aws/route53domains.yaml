group: route53domains

kinds:
  aws_route53domains_*: "*"

externalNames:
  aws_route53domains_domain:
    fromState: "{domain_name}"
    unverified: true
