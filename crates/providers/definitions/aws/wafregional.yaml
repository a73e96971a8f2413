group: wafregional

kinds:
  aws_wafregional_*: "*"

versions:
  aws_wafregional_byte_match_set: {cluster: v1beta2}
  aws_wafregional_regex_match_set: {cluster: v1beta2}
  aws_wafregional_size_constraint_set: {cluster: v1beta2}
  aws_wafregional_sql_injection_match_set: {cluster: v1beta2}
  aws_wafregional_web_acl: {cluster: v1beta2}
  aws_wafregional_xss_match_set: {cluster: v1beta2}

references:
  aws_wafregional_rate_based_rule:
    predicate.data_id: aws_wafregional_ipset.id
  aws_wafregional_regex_match_set:
    regex_match_tuple.regex_pattern_set_id: aws_wafregional_regex_pattern_set.id
  aws_wafregional_rule:
    predicate.data_id: aws_wafregional_ipset.id
  aws_wafregional_web_acl:
    logging_configuration.log_destination: aws_kinesis_firehose_delivery_stream.arn
    rule.rule_id: aws_wafregional_rule.id
