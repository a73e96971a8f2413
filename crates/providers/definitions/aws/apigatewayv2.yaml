group: apigatewayv2

kinds:
  aws_apigatewayv2_*: "*"

versions:
  aws_apigatewayv2_api: {cluster: v1beta2}
  aws_apigatewayv2_authorizer: {cluster: v1beta2}
  aws_apigatewayv2_domain_name: {cluster: v1beta2}
  aws_apigatewayv2_integration: {cluster: v1beta2}
  aws_apigatewayv2_stage: {cluster: v1beta2}

externalNames:
  aws_apigatewayv2_domain_name: {argument: domain_name}
  aws_apigatewayv2_routing_rule:
    fromState: "{routing_rule_id}"
    unverified: true
  aws_apigatewayv2_stage: {argument: name}

references:
  aws_apigatewayv2_api_mapping:
    api_id: aws_apigatewayv2_api
    domain_name: aws_apigatewayv2_domain_name
    stage: aws_apigatewayv2_stage.id
  aws_apigatewayv2_authorizer:
    api_id: aws_apigatewayv2_api
    authorizer_uri: aws_lambda_function.invoke_arn
  aws_apigatewayv2_deployment:
    api_id: aws_apigatewayv2_api
  aws_apigatewayv2_domain_name:
    domain_name_configuration.certificate_arn: aws_acm_certificate.arn
  aws_apigatewayv2_integration:
    api_id: aws_apigatewayv2_api
    connection_id: aws_apigatewayv2_vpc_link.id
    credentials_arn: aws_iam_role.arn
    integration_uri: aws_lambda_function.invoke_arn
  aws_apigatewayv2_integration_response:
    api_id: aws_apigatewayv2_api
    integration_id: aws_apigatewayv2_integration
  aws_apigatewayv2_model:
    api_id: aws_apigatewayv2_api
  aws_apigatewayv2_route:
    api_id: aws_apigatewayv2_api
    authorizer_id: aws_apigatewayv2_authorizer
    target: {to: aws_apigatewayv2_integration.id, prefix: integrations/}
  aws_apigatewayv2_route_response:
    api_id: aws_apigatewayv2_api
    route_id: aws_apigatewayv2_route
  aws_apigatewayv2_stage:
    api_id: aws_apigatewayv2_api
    deployment_id: aws_apigatewayv2_deployment

fields:
  aws_apigatewayv2_deployment:
    omit: [triggers]
