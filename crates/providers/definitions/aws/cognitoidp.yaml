group: cognitoidp

kinds:
  aws_cognito_*: "*"

versions:
  aws_cognito_risk_configuration: {cluster: v1beta2}
  aws_cognito_user_pool: {cluster: v1beta2}

externalNames:
  aws_cognito_log_delivery_configuration:
    fromState: "{user_pool_id}"
    unverified: true
  aws_cognito_managed_login_branding:
    fromState: "{managed_login_branding_id}"
    unverified: true
  aws_cognito_user:
    argument: username
    id: "{user_pool_id}/{externalName}"
  aws_cognito_user_pool_client: {importId: "{user_pool_id}/{externalName}"}

references:
  aws_cognito_risk_configuration:
    user_pool_id: aws_cognito_user_pool.id
  aws_cognito_user:
    user_pool_id: aws_cognito_user_pool.id
  aws_cognito_user_in_group:
    group_name: aws_cognito_user_group.name
    user_pool_id: aws_cognito_user_pool.id
    username: aws_cognito_user
  aws_cognito_user_pool:
    lambda_config.create_auth_challenge: aws_lambda_function.arn
    lambda_config.custom_email_sender.lambda_arn: aws_lambda_function.arn
    lambda_config.custom_message: aws_lambda_function.arn
    lambda_config.custom_sms_sender.lambda_arn: aws_lambda_function.arn
    lambda_config.define_auth_challenge: aws_lambda_function.arn
    lambda_config.post_authentication: aws_lambda_function.arn
    lambda_config.post_confirmation: aws_lambda_function.arn
    lambda_config.pre_authentication: aws_lambda_function.arn
    lambda_config.pre_sign_up: aws_lambda_function.arn
    lambda_config.pre_token_generation: aws_lambda_function.arn
    lambda_config.user_migration: aws_lambda_function.arn
    lambda_config.verify_auth_challenge_response: aws_lambda_function.arn
    sms_configuration.sns_caller_arn: aws_iam_role.arn
  aws_cognito_user_pool_client:
    analytics_configuration.application_id: aws_pinpoint_app.application_id
  aws_cognito_user_pool_domain:
    certificate_arn: aws_acm_certificate.arn
  aws_cognito_user_pool_ui_customization:
    client_id: aws_cognito_user_pool_client
