group: rds

kinds:
  aws_db_*: "*"
  aws_rds_*: "*"
  aws_db_instance_automated_backups_replication: DBInstanceAutomatedBackupsReplication
  aws_db_snapshot_copy: DBSnapshotCopy

versions:
  aws_db_instance: {cluster: v1beta3}
  aws_db_proxy_default_target_group: {cluster: v1beta2}
  aws_rds_cluster: {cluster: v1beta2}

externalNames:
  aws_db_event_subscription: {argument: name}
  aws_db_option_group: {argument: name}
  aws_db_parameter_group: {argument: name}
  aws_db_proxy: {argument: name}
  aws_db_proxy_endpoint:
    argument: db_proxy_endpoint_name
    id: "{db_proxy_name}/{externalName}"
  aws_db_snapshot: {argument: db_snapshot_identifier}
  aws_db_subnet_group: {argument: name}
  aws_rds_cluster: {argument: cluster_identifier}
  aws_rds_cluster_endpoint: {argument: cluster_endpoint_identifier}
  aws_rds_cluster_instance: {argument: identifier}
  aws_rds_cluster_parameter_group: {argument: name}
  aws_rds_global_cluster: {argument: global_cluster_identifier}
  aws_rds_instance_state: {fromState: "{identifier}"}
  aws_rds_shard_group:
    fromState: "{db_shard_group_identifier}"
    unverified: true

references:
  aws_db_cluster_snapshot:
    db_cluster_identifier: aws_rds_cluster.id
  aws_db_event_subscription:
    sns_topic: aws_sns_topic.arn
    source_ids: aws_db_instance.identifier
  aws_db_instance:
    db_subnet_group_name: aws_db_subnet_group
    master_user_secret_kms_key_id: aws_kms_key.key_id
    monitoring_role_arn: aws_iam_role.arn
    parameter_group_name: aws_db_parameter_group
    performance_insights_kms_key_id: aws_kms_key
    replicate_source_db: aws_db_instance.identifier
  aws_db_instance_automated_backups_replication:
    kms_key_id: aws_kms_key
    source_db_instance_arn: aws_db_instance.arn
  aws_db_instance_role_association:
    db_instance_identifier: aws_db_instance.identifier
  aws_db_proxy:
    auth.secret_arn: aws_secretsmanager_secret.arn
    vpc_subnet_ids: aws_subnet.id
  aws_db_proxy_default_target_group:
    db_proxy_name: aws_db_proxy
  aws_db_proxy_endpoint:
    db_proxy_name: aws_db_proxy
  aws_db_proxy_target:
    db_instance_identifier: aws_db_instance.identifier
    db_proxy_name: aws_db_proxy
  aws_db_snapshot:
    db_instance_identifier: aws_db_instance.identifier
  aws_db_snapshot_copy:
    kms_key_id: aws_kms_key
    source_db_snapshot_identifier: aws_db_snapshot.db_snapshot_arn
  aws_rds_cluster:
    db_cluster_parameter_group_name: aws_rds_cluster_parameter_group
    db_instance_parameter_group_name: aws_db_parameter_group
    db_subnet_group_name: aws_db_subnet_group
    master_user_secret_kms_key_id: aws_kms_key.key_id
    monitoring_role_arn: aws_iam_role.arn
    performance_insights_kms_key_id: aws_kms_key
    restore_to_point_in_time.source_cluster_identifier: aws_rds_cluster
    s3_import.bucket_name: aws_s3_bucket
  aws_rds_cluster_activity_stream:
    kms_key_id: aws_kms_key
    resource_arn: aws_rds_cluster.arn
  aws_rds_cluster_endpoint:
    cluster_identifier: aws_rds_cluster.id
    excluded_members: aws_rds_cluster_instance.id
    static_members: aws_rds_cluster_instance.id
  aws_rds_cluster_instance:
    cluster_identifier: aws_rds_cluster.id
    db_parameter_group_name: aws_db_parameter_group
    db_subnet_group_name: aws_db_subnet_group
    monitoring_role_arn: aws_iam_role.arn
    performance_insights_kms_key_id: aws_kms_key
  aws_rds_cluster_role_association:
    db_cluster_identifier: aws_rds_cluster.id
  aws_rds_global_cluster:
    source_db_cluster_identifier: aws_rds_cluster.arn
  aws_rds_instance_state:
    identifier: aws_db_instance.identifier

fields:
  aws_db_instance:
    generate:
      argument: password
      flag: autoGeneratePassword
  aws_rds_cluster:
    omit: [iam_roles]
    generate:
      argument: master_password
      flag: autoGeneratePassword
  aws_rds_custom_db_engine_version:
    localAccess: [filename]

connection:
  aws_db_instance:
    endpoint: "{endpoint}"
    address: "{address}"
    host: "{address}"
    port: "{port}"
    username: "{username}"
    password: "{password}"
  aws_rds_cluster:
    endpoint: "{endpoint}"
    reader_endpoint: "{reader_endpoint}"
    port: "{port}"
    master_username: "{master_username}"
  aws_rds_global_cluster:
    endpoint: "{endpoint}"

diff:
  aws_db_parameter_group:
    matchBy:
      parameter: name
  aws_rds_cluster_parameter_group:
    matchBy:
      parameter: name
