group: appsync

kinds:
  aws_appsync_*: "*"

versions:
  aws_appsync_datasource: {cluster: v1beta2}
  aws_appsync_function: {cluster: v1beta2}
  aws_appsync_graphql_api: {cluster: v1beta2}
  aws_appsync_resolver: {cluster: v1beta2}

externalNames:
  aws_appsync_api:
    fromState: "{api_id}"
    unverified: true
  aws_appsync_api_key: {id: "{api_id}:{externalName}"}
  aws_appsync_channel_namespace:
    fromState: "{channel_namespace_arn}"
    unverified: true
  aws_appsync_datasource:
    argument: name
    id: "{api_id}-{externalName}"
  aws_appsync_resolver: {id: "{api_id}-{type}-{field}"}

references:
  aws_appsync_api_cache:
    api_id: aws_appsync_graphql_api.id
  aws_appsync_api_key:
    api_id: aws_appsync_graphql_api.id
  aws_appsync_datasource:
    api_id: aws_appsync_graphql_api.id
    dynamodb_config.table_name: aws_dynamodb_table
  aws_appsync_function:
    api_id: aws_appsync_graphql_api.id
    data_source: aws_appsync_datasource
  aws_appsync_graphql_api:
    log_config.cloudwatch_logs_role_arn: aws_iam_role.arn
    merged_api_execution_role_arn: aws_iam_role.arn
    user_pool_config.user_pool_id: aws_cognito_user_pool.id
  aws_appsync_resolver:
    api_id: aws_appsync_graphql_api.id
    data_source: aws_appsync_datasource
    pipeline_config.functions: aws_appsync_function.function_id
