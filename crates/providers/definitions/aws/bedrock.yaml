group: bedrock

kinds:
  aws_bedrock_*: "*"

externalNames:
  aws_bedrock_guardrail: {fromState: "{guardrail_id},{version}"}
  aws_bedrock_guardrail_version:
    fromState: "{guardrail_arn},{version}"
    unverified: true

fields:
  aws_bedrock_guardrail:
    asObject:
      - content_policy_config
      - content_policy_config.tier_config
      - contextual_grounding_policy_config
      - cross_region_config
      - sensitive_information_policy_config
      - topic_policy_config
      - topic_policy_config.tier_config
      - word_policy_config
