group: apigateway

kinds:
  aws_api_gateway_*: "*"

versions:
  aws_api_gateway_documentation_part: {cluster: v1beta2}
  aws_api_gateway_domain_name: {cluster: v1beta2}
  aws_api_gateway_integration: {cluster: v1beta2}
  aws_api_gateway_method_settings: {cluster: v1beta2}
  aws_api_gateway_rest_api: {cluster: v1beta2}
  aws_api_gateway_stage: {cluster: v1beta2}
  aws_api_gateway_usage_plan: {cluster: v1beta2}

externalNames:
  aws_api_gateway_account: {unverified: true}
  aws_api_gateway_gateway_response:
    fromState: "{rest_api_id}/{response_type}"
    importId: "{externalName}"
  aws_api_gateway_integration:
    fromState: "{rest_api_id}/{resource_id}/{http_method}"
    importId: "{externalName}"
  aws_api_gateway_integration_response:
    fromState: "{rest_api_id}/{resource_id}/{http_method}/{status_code}"
    importId: "{externalName}"
  aws_api_gateway_method:
    fromState: "{rest_api_id}/{resource_id}/{http_method}"
    importId: "{externalName}"
  aws_api_gateway_method_response:
    fromState: "{rest_api_id}/{resource_id}/{http_method}/{status_code}"
    importId: "{externalName}"
  aws_api_gateway_method_settings:
    fromState: "{rest_api_id}/{stage_name}/{method_path}"
    importId: "{externalName}"
  aws_api_gateway_rest_api_put:
    fromState: "{rest_api_id}"
    unverified: true
  aws_api_gateway_stage:
    fromState: "{rest_api_id}/{stage_name}"
    importId: "{externalName}"

references:
  aws_api_gateway_account:
    cloudwatch_role_arn: aws_iam_role.arn
  aws_api_gateway_authorizer:
    authorizer_credentials: aws_iam_role.arn
    authorizer_uri: aws_lambda_function.invoke_arn
  aws_api_gateway_base_path_mapping:
    api_id: aws_api_gateway_rest_api.id
    domain_name: aws_api_gateway_domain_name.domain_name
    stage_name: aws_api_gateway_stage.stage_name
  aws_api_gateway_domain_name:
    certificate_arn: aws_acm_certificate_validation.certificate_arn
    regional_certificate_arn: aws_acm_certificate_validation.certificate_arn
  aws_api_gateway_integration:
    connection_id: aws_api_gateway_vpc_link.id
    http_method: aws_api_gateway_method.http_method
    integration_target: aws_lb.arn
    resource_id: aws_api_gateway_resource.id
    uri: aws_lambda_function.invoke_arn
  aws_api_gateway_integration_response:
    http_method: aws_api_gateway_method.http_method
    resource_id: aws_api_gateway_resource.id
    status_code: aws_api_gateway_method_response.status_code
  aws_api_gateway_method:
    authorizer_id: aws_api_gateway_authorizer.id
    resource_id: aws_api_gateway_resource.id
  aws_api_gateway_method_response:
    http_method: aws_api_gateway_method.http_method
    resource_id: aws_api_gateway_resource.id
  aws_api_gateway_method_settings:
    stage_name: aws_api_gateway_stage.stage_name
  aws_api_gateway_resource:
    parent_id: aws_api_gateway_rest_api.root_resource_id
  aws_api_gateway_rest_api:
    endpoint_configuration.vpc_endpoint_ids: aws_vpc_endpoint.id
  aws_api_gateway_stage:
    deployment_id: aws_api_gateway_deployment.id
  aws_api_gateway_usage_plan:
    api_stages.api_id: aws_api_gateway_rest_api.id
    api_stages.stage: aws_api_gateway_stage.stage_name
  aws_api_gateway_usage_plan_key:
    key_id: aws_api_gateway_api_key.id
    usage_plan_id: aws_api_gateway_usage_plan.id
  aws_api_gateway_vpc_link:
    target_arns: {to: aws_lb.arn, ref: targetArnRefs, selector: targetArnSelector}

fields:
  aws_api_gateway_rest_api:
    omit: [policy]
