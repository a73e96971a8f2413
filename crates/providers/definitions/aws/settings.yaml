# A kind that cannot be tagged counts as a setting, unless deleting one of its objects loses data or
# identities. The exceptions are model-labelled, among the kinds whose ID follows from the spec.
format: 1

lifecycle:
  "*": {settingWithout: tags}
  aws_appstream_user: {setting: false}
  aws_athena_database: {setting: false}
  aws_autoscaling_group: {setting: false}
  aws_cloudfront_function: {setting: false}
  aws_cloudsearch_domain: {setting: false}
  aws_cloudwatch_dashboard: {setting: false}
  aws_cloudwatch_event_archive: {setting: false}
  aws_cognito_user: {setting: false}
  aws_docdb_cluster_snapshot: {setting: false}
  aws_dynamodb_global_table: {setting: false}
  aws_glue_catalog_table: {setting: false}
  aws_glue_user_defined_function: {setting: false}
  aws_iam_group: {setting: false}
  aws_iot_thing: {setting: false}
  aws_kinesisanalyticsv2_application_snapshot: {setting: false}
  aws_kms_alias: {setting: false}
  aws_lex_bot: {setting: false}
  aws_lex_intent: {setting: false}
  aws_lex_slot_type: {setting: false}
  aws_neptune_cluster_snapshot: {setting: false}
  aws_neptune_global_cluster: {setting: false}
  aws_redshiftserverless_snapshot: {setting: false}
  aws_sagemaker_workforce: {setting: false}
  aws_ses_domain_identity: {setting: false}
  aws_ses_template: {setting: false}
  aws_sns_platform_application: {setting: false}
