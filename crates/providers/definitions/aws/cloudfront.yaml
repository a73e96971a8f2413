group: cloudfront

kinds:
  aws_cloudfront_*: "*"

versions:
  aws_cloudfront_cache_policy: {cluster: v1beta2}
  aws_cloudfront_distribution: {cluster: v1beta2}
  aws_cloudfront_field_level_encryption_config: {cluster: v1beta2}
  aws_cloudfront_field_level_encryption_profile: {cluster: v1beta2}
  aws_cloudfront_monitoring_subscription: {cluster: v1beta2}
  aws_cloudfront_origin_request_policy: {cluster: v1beta2}
  aws_cloudfront_realtime_log_config: {cluster: v1beta2}
  aws_cloudfront_response_headers_policy: {cluster: v1beta2}

externalNames:
  aws_cloudfront_function: {argument: name}
  aws_cloudfront_origin_request_policy: {argument: name}

references:
  aws_cloudfront_distribution:
    ordered_cache_behavior.function_association.function_arn: aws_cloudfront_function.arn
    ordered_cache_behavior.lambda_function_association.lambda_arn: aws_lambda_function.qualified_arn
    origin.origin_access_control_id: aws_cloudfront_origin_access_control.id
    origin.s3_origin_config.origin_access_identity: aws_cloudfront_origin_access_identity.cloudfront_access_identity_path
  aws_cloudfront_field_level_encryption_config:
    query_arg_profile_config.query_arg_profiles.items.profile_id: aws_cloudfront_field_level_encryption_profile.id
  aws_cloudfront_field_level_encryption_profile:
    encryption_entities.items.public_key_id: aws_cloudfront_public_key.id
  aws_cloudfront_key_group:
    items: {to: aws_cloudfront_public_key, ref: itemRefs, selector: itemSelector}
  aws_cloudfront_monitoring_subscription:
    distribution_id: aws_cloudfront_distribution.id
  aws_cloudfront_realtime_log_config:
    endpoint.kinesis_stream_config.stream_arn: aws_kinesis_stream.id
  aws_cloudfront_vpc_origin:
    vpc_origin_endpoint_config.arn: aws_lb.arn

fields:
  aws_cloudfront_function:
    secret: [code]
  aws_cloudfront_public_key:
    omit: [name_prefix]
    secret: [encoded_key]
  aws_cloudfront_vpc_origin:
    asObject: [vpc_origin_endpoint_config, vpc_origin_endpoint_config.origin_ssl_protocols]
