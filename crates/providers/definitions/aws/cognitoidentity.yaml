group: cognitoidentity

kinds:
  aws_cognito_identity_pool: Pool
  aws_cognito_identity_pool_provider_principal_tag: CognitoIdentityPoolProviderPrincipalTag
  aws_cognito_identity_pool_roles_attachment: PoolRolesAttachment

references:
  aws_cognito_identity_pool:
    cognito_identity_providers.client_id: aws_cognito_user_pool_client
    saml_provider_arns: aws_iam_saml_provider.arn
  aws_cognito_identity_pool_provider_principal_tag:
    identity_pool_id: aws_cognito_identity_pool.id
    identity_provider_name: aws_cognito_user_pool.endpoint
  aws_cognito_identity_pool_roles_attachment:
    identity_pool_id: aws_cognito_identity_pool.id
