group: connect

kinds:
  aws_connect_*: "*"

versions:
  aws_connect_bot_association: {cluster: v1beta2}
  aws_connect_hours_of_operation: {cluster: v1beta3}
  aws_connect_instance_storage_config: {cluster: v1beta2}
  aws_connect_queue: {cluster: v1beta3}
  aws_connect_quick_connect: {cluster: v1beta2}
  aws_connect_routing_profile: {cluster: v1beta2}
  aws_connect_user: {cluster: v1beta2}
  aws_connect_user_hierarchy_structure: {cluster: v1beta2}

externalNames:
  aws_connect_bot_association:
    id: "{instance_id}:{lex_bot.0.name}:{lex_bot.0.lex_region|provider.region}"
  aws_connect_lambda_function_association: {id: "{instance_id},{function_arn}"}
  aws_connect_phone_number_contact_flow_association:
    fromState: "{contact_flow_id},{instance_id},{phone_number_id}"
    unverified: true

references:
  aws_connect_bot_association:
    instance_id: aws_connect_instance.id
    lex_bot.name: aws_lex_bot
  aws_connect_contact_flow:
    instance_id: aws_connect_instance.id
  aws_connect_contact_flow_module:
    instance_id: aws_connect_instance.id
  aws_connect_hours_of_operation:
    instance_id: aws_connect_instance.id
  aws_connect_instance:
    directory_id: aws_directory_service_directory.id
  aws_connect_instance_storage_config:
    instance_id: aws_connect_instance.id
    storage_config.kinesis_firehose_config.firehose_arn: aws_kinesis_firehose_delivery_stream.arn
    storage_config.kinesis_stream_config.stream_arn: aws_kinesis_stream.arn
    storage_config.kinesis_video_stream_config.encryption_config.key_id: aws_kms_key.arn
    storage_config.s3_config.bucket_name: aws_s3_bucket.id
    storage_config.s3_config.encryption_config.key_id: aws_kms_key.arn
  aws_connect_lambda_function_association:
    function_arn: aws_lambda_function.arn
    instance_id: aws_connect_instance.id
  aws_connect_phone_number:
    target_arn: aws_connect_instance.arn
  aws_connect_queue:
    hours_of_operation_id: aws_connect_hours_of_operation.hours_of_operation_id
    instance_id: aws_connect_instance.id
  aws_connect_quick_connect:
    instance_id: aws_connect_instance.id
  aws_connect_routing_profile:
    default_outbound_queue_id: aws_connect_queue.queue_id
    instance_id: aws_connect_instance.id
  aws_connect_security_profile:
    instance_id: aws_connect_instance.id
  aws_connect_user:
    instance_id: aws_connect_instance.id
    routing_profile_id: aws_connect_routing_profile.routing_profile_id
    security_profile_ids: aws_connect_security_profile.security_profile_id
  aws_connect_user_hierarchy_structure:
    instance_id: aws_connect_instance.id
  aws_connect_vocabulary:
    instance_id: aws_connect_instance.id

fields:
  aws_connect_contact_flow:
    localAccess: [filename]
  aws_connect_contact_flow_module:
    localAccess: [filename]
