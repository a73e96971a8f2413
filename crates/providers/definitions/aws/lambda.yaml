group: lambda

kinds:
  aws_lambda_*: "*"

versions:
  aws_lambda_alias: {cluster: v1beta2}
  aws_lambda_code_signing_config: {cluster: v1beta2}
  aws_lambda_event_source_mapping: {cluster: v1beta2}
  aws_lambda_function: {cluster: v1beta2}
  aws_lambda_function_event_invoke_config: {cluster: v1beta2}
  aws_lambda_function_url: {cluster: v1beta2}

externalNames:
  aws_lambda_alias:
    argument: name
    id: "arn:{provider.partition}:lambda:{provider.region}:{provider.account_id}:function:{function_name}:{externalName}"
    importId: "{function_name}/{externalName}"
  aws_lambda_capacity_provider:
    fromState: "{arn}"
    unverified: true
  aws_lambda_function: {argument: function_name}
  aws_lambda_function_recursion_config:
    fromState: "{function_name}"
    unverified: true
  aws_lambda_permission:
    importId: "{function_name}:{qualifier}/{externalName} || {function_name}/{externalName}"
  aws_lambda_runtime_management_config:
    fromState: "{function_name},{qualifier} || {function_name}"
    importId: "{function_name},{qualifier|''}"

references:
  aws_lambda_alias:
    function_name: aws_lambda_function
  aws_lambda_code_signing_config:
    allowed_publishers.signing_profile_version_arns: aws_signer_signing_profile.arn
  aws_lambda_event_source_mapping:
    destination_config.on_failure.destination_arn: aws_sqs_queue.arn
    function_name: aws_lambda_function.arn
    kms_key_arn: aws_kms_key
  aws_lambda_function:
    dead_letter_config.target_arn: aws_sqs_queue.arn
    file_system_config.arn: aws_efs_access_point.arn
    kms_key_arn: aws_kms_key
    layers: aws_lambda_layer_version.arn
    logging_config.log_group: aws_cloudwatch_log_group
    replacement_security_group_ids:
      to: aws_security_group
      ref: replacementSecurityGroupIdRefs
      selector: replacementSecurityGroupIdSelector
    role: aws_iam_role.arn
    s3_bucket: aws_s3_bucket
  aws_lambda_function_event_invoke_config:
    destination_config.on_failure.destination: aws_sqs_queue.arn
    destination_config.on_success.destination: aws_sns_topic.arn
  aws_lambda_function_url:
    function_name: aws_lambda_function
  aws_lambda_invocation:
    function_name: aws_lambda_function
  aws_lambda_layer_version:
    s3_bucket: aws_s3_object.bucket
    s3_key: aws_s3_object.key
  aws_lambda_layer_version_permission:
    layer_name: aws_lambda_layer_version.layer_name
    version_number: aws_lambda_layer_version.version
  aws_lambda_permission:
    function_name: aws_lambda_function
    qualifier: aws_lambda_alias
  aws_lambda_runtime_management_config:
    function_name: aws_lambda_function

fields:
  aws_lambda_function:
    omit: [filename]
    localAccess: [filename]
  aws_lambda_layer_version:
    localAccess: [filename]

lifecycle:
  aws_lambda_function:
    deletionArguments: [replace_security_groups_on_destroy, replacement_security_group_ids]
