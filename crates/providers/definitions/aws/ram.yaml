group: ram

kinds:
  aws_ram_*: "*"

externalNames:
  aws_ram_permission:
    fromState: "{arn}"
    unverified: true
  aws_ram_resource_share_associations_exclusive:
    fromState: "{resource_share_arn}"
    unverified: true

references:
  aws_ram_principal_association:
    principal: aws_organizations_organization.arn
    resource_share_arn: aws_ram_resource_share.arn
  aws_ram_resource_association:
    resource_share_arn: aws_ram_resource_share.arn
  aws_ram_resource_share_accepter:
    share_arn: aws_ram_principal_association.resource_share_arn
