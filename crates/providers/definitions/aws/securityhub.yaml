group: securityhub

kinds:
  aws_securityhub_*: "*"

versions:
  aws_securityhub_insight: {cluster: v1beta2}

externalNames:
  aws_securityhub_account_v2:
    fromState: "{arn}"
    unverified: true
  aws_securityhub_action_target:
    argument: identifier
    id: "arn:{provider.partition}:securityhub:{provider.region}:{provider.account_id}:action/custom/{externalName}"
    wholeIdPrefix: "arn:"
  aws_securityhub_aggregator_v2:
    fromState: "{arn}"
    unverified: true
  aws_securityhub_automation_rule_v2:
    fromState: "{arn}"
    unverified: true
  aws_securityhub_connector_v2:
    fromState: "{arn}"
    unverified: true
  aws_securityhub_product_subscription: {unverified: true}

references:
  aws_securityhub_invite_accepter:
    master_id: aws_securityhub_member.master_id
