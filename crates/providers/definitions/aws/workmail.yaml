group: workmail

kinds:
  aws_workmail_*: "*"

externalNames:
  aws_workmail_default_domain:
    fromState: "{domain_name},{organization_id}"
    unverified: true
  aws_workmail_domain:
    fromState: "{domain_name},{organization_id}"
    unverified: true
  aws_workmail_group:
    fromState: "{group_id}"
    unverified: true
  aws_workmail_organization:
    fromState: "{organization_id}"
    unverified: true
  aws_workmail_user:
    fromState: "{user_id}"
    unverified: true
