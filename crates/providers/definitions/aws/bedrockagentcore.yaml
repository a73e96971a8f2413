group: bedrockagentcore

kinds:
  aws_bedrockagentcore_*: "*"

externalNames:
  aws_bedrockagentcore_agent_runtime: {fromState: "{agent_runtime_id}"}
  aws_bedrockagentcore_agent_runtime_endpoint:
    fromState: "{agent_runtime_id}:{name}"
    importId: "{agent_runtime_id},{name}"
  aws_bedrockagentcore_api_key_credential_provider: {fromState: "{name}"}
  aws_bedrockagentcore_browser: {fromState: "{browser_id}"}
  aws_bedrockagentcore_code_interpreter: {fromState: "{code_interpreter_id}"}
  aws_bedrockagentcore_gateway: {fromState: "{gateway_id}"}
  aws_bedrockagentcore_gateway_target:
    fromState: "{target_id}"
    importId: "{gateway_identifier},{externalName}"
  aws_bedrockagentcore_harness: {fromState: "{harness_id}"}
  aws_bedrockagentcore_memory_strategy:
    fromState: "{memory_strategy_id}"
    importId: "{memory_id},{externalName}"
  aws_bedrockagentcore_oauth2_credential_provider: {fromState: "{name}"}
  aws_bedrockagentcore_token_vault_cmk: {fromState: "{token_vault_id}"}
  aws_bedrockagentcore_workload_identity: {fromState: "{name}"}

references:
  aws_bedrockagentcore_agent_runtime:
    filesystem_configuration.efs_access_point.access_point_arn: aws_efs_access_point.arn
    filesystem_configuration.s3_files_access_point.access_point_arn: aws_s3_access_point.arn
  aws_bedrockagentcore_agent_runtime_endpoint:
    agent_runtime_id: aws_bedrockagentcore_agent_runtime.agent_runtime_id
  aws_bedrockagentcore_browser:
    recording.s3_location.bucket: aws_s3_bucket
  aws_bedrockagentcore_gateway:
    interceptor_configuration.interceptor.lambda.arn: aws_lambda_function.arn
    kms_key_arn: aws_kms_key
  aws_bedrockagentcore_gateway_target:
    credential_provider_configuration.api_key.provider_arn: aws_bedrockagentcore_api_key_credential_provider.credential_provider_arn
    credential_provider_configuration.oauth.provider_arn: aws_bedrockagentcore_oauth2_credential_provider.credential_provider_arn
    gateway_identifier: aws_bedrockagentcore_gateway.gateway_id
    target_configuration.mcp.api_gateway.rest_api_id: aws_api_gateway_rest_api.id
    target_configuration.mcp.lambda.lambda_arn: aws_lambda_function.arn
  aws_bedrockagentcore_harness:
    memory.agentcore_memory_configuration.arn: aws_bedrockagentcore_memory.arn
    memory.agentcore_memory_configuration.retrieval_config.strategy_id: aws_bedrockagentcore_memory_strategy.memory_strategy_id
    model.gemini_model_config.api_key_arn: aws_secretsmanager_secret.arn
    model.openai_model_config.api_key_arn: aws_secretsmanager_secret.arn
    tool.config.agentcore_browser.browser_arn: aws_bedrockagentcore_browser.browser_arn
    tool.config.agentcore_code_interpreter.code_interpreter_arn: aws_bedrockagentcore_code_interpreter.code_interpreter_arn
    tool.config.agentcore_gateway.gateway_arn: aws_bedrockagentcore_gateway.gateway_arn
    tool.config.agentcore_gateway.outbound_auth.oauth.provider_arn: aws_bedrockagentcore_oauth2_credential_provider.credential_provider_arn
    environment.agentcore_runtime_environment.agent_runtime_arn: aws_bedrockagentcore_agent_runtime.agent_runtime_arn
    environment.agentcore_runtime_environment.filesystem_configuration.efs_access_point.access_point_arn: aws_efs_access_point.arn
    environment.agentcore_runtime_environment.filesystem_configuration.s3_files_access_point.access_point_arn: aws_s3files_access_point.arn
  aws_bedrockagentcore_memory:
    encryption_key_arn: aws_kms_key.arn
    memory_execution_role_arn: aws_iam_role.arn
  aws_bedrockagentcore_memory_strategy:
    memory_execution_role_arn: aws_iam_role.arn
    memory_id: aws_bedrockagentcore_memory.id

fields:
  aws_bedrockagentcore_agent_runtime:
    asObject:
      - agent_runtime_artifact
      - agent_runtime_artifact.code_configuration
      - agent_runtime_artifact.code_configuration.code
      - agent_runtime_artifact.code_configuration.code.s3
      - agent_runtime_artifact.container_configuration
      - authorizer_configuration
      - authorizer_configuration.custom_jwt_authorizer
      - authorizer_configuration.custom_jwt_authorizer.custom_claim.authorizing_claim_match_value
      - authorizer_configuration.custom_jwt_authorizer.custom_claim.authorizing_claim_match_value.claim_match_value
      - filesystem_configuration.efs_access_point
      - filesystem_configuration.s3_files_access_point
      - filesystem_configuration.session_storage
      - lifecycle_configuration
      - network_configuration
      - network_configuration.network_mode_config
      - protocol_configuration
      - request_header_configuration
  aws_bedrockagentcore_api_key_credential_provider:
    omit: [name]
  aws_bedrockagentcore_browser:
    asObject:
      - network_configuration
      - network_configuration.vpc_config
      - recording
      - recording.s3_location
  aws_bedrockagentcore_code_interpreter:
    asObject: [network_configuration, network_configuration.vpc_config]
  aws_bedrockagentcore_gateway:
    asObject:
      - authorizer_configuration
      - authorizer_configuration.custom_jwt_authorizer
      - authorizer_configuration.custom_jwt_authorizer.custom_claim.authorizing_claim_match_value
      - authorizer_configuration.custom_jwt_authorizer.custom_claim.authorizing_claim_match_value.claim_match_value
      - interceptor_configuration.input_configuration
      - interceptor_configuration.interceptor
      - interceptor_configuration.interceptor.lambda
      - protocol_configuration
      - protocol_configuration.mcp
  aws_bedrockagentcore_gateway_target:
    asObject:
      - credential_provider_configuration
      - credential_provider_configuration.api_key
      - credential_provider_configuration.gateway_iam_role
      - credential_provider_configuration.oauth
      - metadata_configuration
      - target_configuration
      - target_configuration.mcp
      - target_configuration.mcp.api_gateway
      - target_configuration.mcp.api_gateway.api_gateway_tool_configuration
      - target_configuration.mcp.lambda
      - target_configuration.mcp.lambda.tool_schema
      - target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema
      - target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema.items
      - target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema.items.items
      - target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema.property.items
      - target_configuration.mcp.lambda.tool_schema.inline_payload.input_schema.property.items.items
      - target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema
      - target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema.items
      - target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema.items.items
      - target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema.property.items
      - target_configuration.mcp.lambda.tool_schema.inline_payload.output_schema.property.items.items
      - target_configuration.mcp.lambda.tool_schema.s3
      - target_configuration.mcp.mcp_server
      - target_configuration.mcp.open_api_schema
      - target_configuration.mcp.open_api_schema.inline_payload
      - target_configuration.mcp.open_api_schema.s3
      - target_configuration.mcp.smithy_model
      - target_configuration.mcp.smithy_model.inline_payload
      - target_configuration.mcp.smithy_model.s3
  aws_bedrockagentcore_harness:
    asObject:
      - authorizer_configuration
      - authorizer_configuration.custom_jwt_authorizer
      - authorizer_configuration.custom_jwt_authorizer.custom_claim.authorizing_claim_match_value
      - authorizer_configuration.custom_jwt_authorizer.custom_claim.authorizing_claim_match_value.claim_match_value
      - environment
      - environment_artifact
      - environment_artifact.container_configuration
      - memory
      - memory.agentcore_memory_configuration
      - memory.agentcore_memory_configuration.retrieval_config
      - model
      - model.bedrock_model_config
      - model.gemini_model_config
      - model.openai_model_config
      - tool.config
      - tool.config.agentcore_browser
      - tool.config.agentcore_code_interpreter
      - tool.config.agentcore_gateway
      - tool.config.agentcore_gateway.outbound_auth
      - tool.config.agentcore_gateway.outbound_auth.oauth
      - tool.config.inline_function
      - tool.config.remote_mcp
      - truncation
  aws_bedrockagentcore_memory_strategy:
    asObject: [configuration, configuration.consolidation, configuration.extraction]
  aws_bedrockagentcore_oauth2_credential_provider:
    omit: [name]
    asObject:
      - oauth2_provider_config
      - oauth2_provider_config.custom_oauth2_provider_config
      - oauth2_provider_config.custom_oauth2_provider_config.oauth_discovery
      - oauth2_provider_config.custom_oauth2_provider_config.oauth_discovery.authorization_server_metadata
      - oauth2_provider_config.github_oauth2_provider_config
      - oauth2_provider_config.google_oauth2_provider_config
      - oauth2_provider_config.microsoft_oauth2_provider_config
      - oauth2_provider_config.salesforce_oauth2_provider_config
      - oauth2_provider_config.slack_oauth2_provider_config
  aws_bedrockagentcore_token_vault_cmk:
    asObject: [kms_configuration]
  aws_bedrockagentcore_workload_identity:
    omit: [name]
