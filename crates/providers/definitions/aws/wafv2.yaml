group: wafv2

kinds:
  aws_wafv2_*: "*"

externalNames:
  aws_wafv2_api_key:
    fromState: "{region}"
    unverified: true
  aws_wafv2_web_acl_association: {id: "{web_acl_arn},{resource_arn}"}
  aws_wafv2_web_acl_logging_configuration: {id: "{resource_arn}"}
  aws_wafv2_web_acl_rule:
    fromState: "{web_acl_arn},{name}"
    unverified: true
  aws_wafv2_web_acl_rule_group_association:
    fromState: "{rule_name},{web_acl_arn}"
    unverified: true

references:
  aws_wafv2_web_acl_association:
    resource_arn: aws_api_gateway_stage.arn
    web_acl_arn: aws_wafv2_web_acl.arn
  aws_wafv2_web_acl_logging_configuration:
    log_destination_configs: aws_kinesis_firehose_delivery_stream.arn
    resource_arn: aws_wafv2_web_acl.arn
  aws_wafv2_web_acl_rule_group_association:
    rule_group_reference.arn: aws_wafv2_rule_group.arn
    web_acl_arn: aws_wafv2_web_acl.arn

fields:
  aws_wafv2_ip_set:
    omit: [name_prefix]
  aws_wafv2_regex_pattern_set:
    omit: [name_prefix]
  aws_wafv2_rule_group:
    omit: [name_prefix, rule]
    rename:
      rules_json: ruleJson
  aws_wafv2_web_acl:
    omit: [name_prefix, rule]
  aws_wafv2_web_acl_rule_group_association:
    asObject:
      - managed_rule_group
      - managed_rule_group.managed_rule_group_configs
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.request_inspection
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.request_inspection.address_fields
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.request_inspection.email_field
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.request_inspection.password_field
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.request_inspection.phone_number_fields
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.request_inspection.username_field
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.response_inspection
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.response_inspection.body_contains
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.response_inspection.header
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.response_inspection.json
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_acfp_rule_set.response_inspection.status_code
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_anti_ddos_rule_set
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_anti_ddos_rule_set.client_side_action_config
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_anti_ddos_rule_set.client_side_action_config.challenge
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set.request_inspection
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set.request_inspection.password_field
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set.request_inspection.username_field
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set.response_inspection
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set.response_inspection.body_contains
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set.response_inspection.header
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set.response_inspection.json
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_atp_rule_set.response_inspection.status_code
      - managed_rule_group.managed_rule_group_configs.aws_managed_rules_bot_control_rule_set
      - managed_rule_group.rule_action_override.action_to_use
      - managed_rule_group.rule_action_override.action_to_use.allow
      - managed_rule_group.rule_action_override.action_to_use.allow.custom_request_handling
      - managed_rule_group.rule_action_override.action_to_use.block
      - managed_rule_group.rule_action_override.action_to_use.block.custom_response
      - managed_rule_group.rule_action_override.action_to_use.captcha
      - managed_rule_group.rule_action_override.action_to_use.captcha.custom_request_handling
      - managed_rule_group.rule_action_override.action_to_use.challenge
      - managed_rule_group.rule_action_override.action_to_use.challenge.custom_request_handling
      - managed_rule_group.rule_action_override.action_to_use.count
      - managed_rule_group.rule_action_override.action_to_use.count.custom_request_handling
      - rule_group_reference
      - rule_group_reference.rule_action_override.action_to_use
      - rule_group_reference.rule_action_override.action_to_use.allow
      - rule_group_reference.rule_action_override.action_to_use.allow.custom_request_handling
      - rule_group_reference.rule_action_override.action_to_use.block
      - rule_group_reference.rule_action_override.action_to_use.block.custom_response
      - rule_group_reference.rule_action_override.action_to_use.captcha
      - rule_group_reference.rule_action_override.action_to_use.captcha.custom_request_handling
      - rule_group_reference.rule_action_override.action_to_use.challenge
      - rule_group_reference.rule_action_override.action_to_use.challenge.custom_request_handling
      - rule_group_reference.rule_action_override.action_to_use.count
      - rule_group_reference.rule_action_override.action_to_use.count.custom_request_handling
      - visibility_config
