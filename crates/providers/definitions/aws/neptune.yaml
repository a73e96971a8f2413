group: neptune

kinds:
  aws_neptune_*: "*"

versions:
  aws_neptune_cluster: {cluster: v1beta2}

externalNames:
  aws_neptune_cluster: {argument: cluster_identifier}
  aws_neptune_cluster_endpoint:
    argument: cluster_endpoint_identifier
    id: "{cluster_identifier}:{externalName}"
  aws_neptune_cluster_instance: {argument: identifier}
  aws_neptune_cluster_parameter_group: {argument: name}
  aws_neptune_cluster_snapshot: {argument: db_cluster_snapshot_identifier}
  aws_neptune_event_subscription: {argument: name}
  aws_neptune_global_cluster: {argument: global_cluster_identifier}
  aws_neptune_parameter_group: {argument: name}
  aws_neptune_subnet_group: {argument: name}

references:
  aws_neptune_cluster:
    iam_roles: {to: aws_iam_role, ref: iamRoleRefs, selector: iamRoleSelector}
    kms_key_arn: aws_kms_key
    neptune_cluster_parameter_group_name: aws_neptune_cluster_parameter_group
    neptune_subnet_group_name: aws_neptune_subnet_group
    replication_source_identifier: aws_neptune_cluster
    snapshot_identifier: aws_neptune_cluster_snapshot
  aws_neptune_cluster_endpoint:
    cluster_identifier: aws_neptune_cluster
  aws_neptune_cluster_instance:
    cluster_identifier: aws_neptune_cluster
    neptune_parameter_group_name: aws_neptune_parameter_group
    neptune_subnet_group_name: aws_neptune_subnet_group
  aws_neptune_cluster_snapshot:
    db_cluster_identifier: aws_neptune_cluster
  aws_neptune_event_subscription:
    source_ids: aws_neptune_cluster_instance.id
  aws_neptune_global_cluster:
    source_db_cluster_identifier: aws_neptune_cluster.arn

diff:
  aws_neptune_cluster_parameter_group:
    matchBy:
      parameter: name
  aws_neptune_parameter_group:
    matchBy:
      parameter: name
