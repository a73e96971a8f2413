group: xray

kinds:
  aws_xray_*: "*"

versions:
  aws_xray_group: {cluster: v1beta2}

externalNames:
  aws_xray_indexing_rule:
    fromState: "{name}"
    unverified: true
  aws_xray_resource_policy:
    fromState: "{policy_name}"
    unverified: true
  aws_xray_sampling_rule: {argument: rule_name}

references:
  aws_xray_encryption_config:
    key_id: aws_kms_key.arn
