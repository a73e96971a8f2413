group: waf

kinds:
  aws_waf_*: "*"

versions:
  aws_waf_byte_match_set: {cluster: v1beta2}
  aws_waf_regex_match_set: {cluster: v1beta2}
  aws_waf_size_constraint_set: {cluster: v1beta2}
  aws_waf_sql_injection_match_set: {cluster: v1beta2}
  aws_waf_web_acl: {cluster: v1beta2}
  aws_waf_xss_match_set: {cluster: v1beta2}

references:
  aws_waf_rate_based_rule:
    predicates.data_id: aws_waf_ipset.id
  aws_waf_regex_match_set:
    regex_match_tuple.regex_pattern_set_id: aws_waf_regex_pattern_set.id
  aws_waf_rule:
    predicates.data_id: aws_waf_ipset.id
  aws_waf_web_acl:
    logging_configuration.log_destination: aws_kinesis_firehose_delivery_stream.arn
    rules.rule_id: aws_waf_rule.id
