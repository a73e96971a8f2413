group: codeartifact

kinds:
  aws_codeartifact_*: "*"

externalNames:
  aws_codeartifact_domain:
    id: "arn:{provider.partition}:codeartifact:{provider.region}:{provider.account_id}:domain/{externalName}"
    wholeIdPrefix: "arn:"
  aws_codeartifact_domain_permissions_policy:
    id: "arn:{provider.partition}:codeartifact:{provider.region}:{provider.account_id}:domain/{domain}"
    wholeIdPrefix: "arn:"
  aws_codeartifact_repository:
    id: "arn:{provider.partition}:codeartifact:{provider.region}:{provider.account_id}:repository/{domain}/{externalName}"
    wholeIdPrefix: "arn:"
  aws_codeartifact_repository_permissions_policy:
    id: "arn:{provider.partition}:codeartifact:{provider.region}:{provider.account_id}:repository/{domain}/{repository}"
    wholeIdPrefix: "arn:"

references:
  aws_codeartifact_domain:
    encryption_key: aws_kms_key.arn
  aws_codeartifact_domain_permissions_policy:
    domain: aws_codeartifact_domain.domain
  aws_codeartifact_repository:
    domain: aws_codeartifact_domain.domain
    upstream.repository_name: aws_codeartifact_repository.repository
  aws_codeartifact_repository_permissions_policy:
    domain: aws_codeartifact_domain.domain
    repository: aws_codeartifact_repository.repository
