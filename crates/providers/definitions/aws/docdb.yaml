group: docdb

kinds:
  aws_docdb_*: "*"

externalNames:
  aws_docdb_cluster: {argument: cluster_identifier}
  aws_docdb_cluster_instance: {argument: identifier}
  aws_docdb_cluster_parameter_group: {argument: name}
  aws_docdb_cluster_snapshot: {argument: db_cluster_snapshot_identifier}
  aws_docdb_event_subscription: {argument: name}
  aws_docdb_subnet_group: {argument: name}

references:
  aws_docdb_cluster:
    db_cluster_parameter_group_name: aws_docdb_cluster_parameter_group
    kms_key_id: aws_kms_key
  aws_docdb_cluster_instance:
    cluster_identifier: aws_docdb_cluster
  aws_docdb_cluster_snapshot:
    db_cluster_identifier: aws_docdb_cluster.id
  aws_docdb_event_subscription:
    source_ids: aws_docdb_cluster.id
  aws_docdb_global_cluster:
    source_db_cluster_identifier: aws_docdb_cluster.arn
  aws_docdb_subnet_group:
    subnet_ids: aws_subnet

fields:
  aws_docdb_cluster:
    omit: [cluster_members]
    generate:
      argument: master_password
      flag: autoGeneratePassword

connection:
  aws_docdb_cluster:
    endpoint: "{endpoint}"
    arn: "{arn}"
    password: "{master_password}"

diff:
  aws_docdb_cluster_parameter_group:
    matchBy:
      parameter: name
