group: organizations

kinds:
  aws_organizations_*: "*"

externalNames:
  aws_organizations_aws_service_access:
    fromState: "{service_principal}"
    unverified: true

references:
  aws_organizations_delegated_administrator:
    account_id: aws_organizations_account
  aws_organizations_policy_attachment:
    policy_id: aws_organizations_policy.id

fields:
  aws_organizations_account:
    omit: [role_name]

lifecycle:
  aws_organizations_account:
    deletionArguments: [close_on_deletion]
