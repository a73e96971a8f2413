group: glue

kinds:
  aws_glue_*: "*"

versions:
  aws_glue_catalog_database: {cluster: v1beta2}
  aws_glue_catalog_table: {cluster: v1beta2}
  aws_glue_classifier: {cluster: v1beta2}
  aws_glue_connection: {cluster: v1beta2}
  aws_glue_crawler: {cluster: v1beta2}
  aws_glue_data_catalog_encryption_settings: {cluster: v1beta2}
  aws_glue_job: {cluster: v1beta2}
  aws_glue_security_configuration: {cluster: v1beta2}
  aws_glue_trigger: {cluster: v1beta2}

externalNames:
  aws_glue_catalog:
    fromState: "{name}"
    unverified: true
  aws_glue_catalog_database:
    argument: name
    id: "{catalog_id|provider.account_id}:{externalName}"
  aws_glue_catalog_table:
    argument: name
    id: "{catalog_id|provider.account_id}:{database_name}:{externalName}"
  aws_glue_catalog_table_optimizer: {fromState: "{catalog_id},{database_name},{table_name},{type}"}
  aws_glue_classifier: {argument: name}
  aws_glue_connection:
    argument: name
    id: "{catalog_id|provider.account_id}:{externalName}"
  aws_glue_crawler: {argument: name}
  aws_glue_job: {argument: name}
  aws_glue_registry:
    argument: registry_name
    id: "arn:{provider.partition}:glue:{provider.region}:{provider.account_id}:registry/{externalName}"
    wholeIdPrefix: "arn:"
  aws_glue_security_configuration: {argument: name}
  aws_glue_trigger: {argument: name}
  aws_glue_user_defined_function:
    argument: name
    id: "{catalog_id|provider.account_id}:{database_name}:{externalName}"
  aws_glue_workflow: {argument: name}

references:
  aws_glue_catalog_table:
    database_name: aws_glue_catalog_database
    view_definition.representations.validation_connection: aws_glue_connection
  aws_glue_catalog_table_optimizer:
    database_name: aws_glue_catalog_database
  aws_glue_connection:
    authentication_configuration.secret_arn: aws_secretsmanager_secret.arn
    physical_connection_requirements.availability_zone: aws_subnet.availability_zone
    physical_connection_requirements.security_group_id_list: aws_security_group.id
    physical_connection_requirements.subnet_id: aws_subnet.id
  aws_glue_crawler:
    catalog_target.database_name: aws_glue_catalog_database
    catalog_target.tables: aws_glue_catalog_table
    database_name: aws_glue_catalog_database
    jdbc_target.connection_name: aws_glue_connection
    mongodb_target.connection_name: aws_glue_connection
    role: aws_iam_role.arn
  aws_glue_data_catalog_encryption_settings:
    data_catalog_encryption_settings.connection_password_encryption.aws_kms_key_id: aws_kms_key.arn
    data_catalog_encryption_settings.encryption_at_rest.sse_aws_kms_key_id: aws_kms_key.arn
  aws_glue_job:
    connections: aws_glue_connection
  aws_glue_schema:
    registry_arn: aws_glue_registry.arn
  aws_glue_trigger:
    actions.crawler_name: aws_glue_crawler
    actions.job_name: aws_glue_job
    predicate.conditions.crawler_name: aws_glue_crawler
    predicate.conditions.job_name: aws_glue_job
  aws_glue_user_defined_function:
    database_name: aws_glue_catalog_database
