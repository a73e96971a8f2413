group: appconfig

kinds:
  aws_appconfig_*: "*"

references:
  aws_appconfig_configuration_profile:
    application_id: aws_appconfig_application.id
    retrieval_role_arn: aws_iam_role.arn
  aws_appconfig_deployment:
    application_id: aws_appconfig_application.id
    configuration_profile_id: aws_appconfig_configuration_profile.configuration_profile_id
    configuration_version: aws_appconfig_hosted_configuration_version.version_number
    deployment_strategy_id: aws_appconfig_deployment_strategy.id
    environment_id: aws_appconfig_environment.environment_id
    kms_key_identifier: aws_kms_key.arn
  aws_appconfig_environment:
    application_id: aws_appconfig_application.id
    monitor.alarm_arn: aws_cloudwatch_metric_alarm.arn
    monitor.alarm_role_arn: aws_iam_role.arn
  aws_appconfig_extension:
    action_point.action.uri: aws_sns_topic.arn
  aws_appconfig_extension_association:
    extension_arn: aws_appconfig_extension.arn
    resource_arn: aws_appconfig_application.arn
  aws_appconfig_hosted_configuration_version:
    application_id: aws_appconfig_application.id
    configuration_profile_id: aws_appconfig_configuration_profile.configuration_profile_id
