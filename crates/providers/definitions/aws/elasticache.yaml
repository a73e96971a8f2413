group: elasticache

kinds:
  aws_elasticache_*: "*"

versions:
  aws_elasticache_replication_group: {cluster: v1beta2}
  aws_elasticache_user: {cluster: v1beta2}

externalNames:
  aws_elasticache_cluster: {argument: cluster_id}
  aws_elasticache_replication_group: {argument: replication_group_id}
  aws_elasticache_serverless_cache: {argument: name}
  aws_elasticache_subnet_group: {argument: name}
  aws_elasticache_user: {argument: user_id}
  aws_elasticache_user_group: {argument: user_group_id}

references:
  aws_elasticache_cluster:
    parameter_group_name: aws_elasticache_parameter_group
    replication_group_id: aws_elasticache_replication_group.id
    subnet_group_name: aws_elasticache_subnet_group
  aws_elasticache_global_replication_group:
    primary_replication_group_id: aws_elasticache_replication_group.id
  aws_elasticache_replication_group:
    global_replication_group_id: aws_elasticache_global_replication_group.global_replication_group_id
    kms_key_id: aws_kms_key
    subnet_group_name: aws_elasticache_subnet_group
  aws_elasticache_serverless_cache:
    kms_key_id: aws_kms_key
  aws_elasticache_user_group:
    user_ids: {to: aws_elasticache_user, ref: userIdRefs, selector: userIdSelector}

fields:
  aws_elasticache_replication_group:
    generate:
      argument: auth_token
      flag: autoGenerateAuthToken

connection:
  aws_elasticache_cluster:
    cluster_address: "{cluster_address}"
    port: "{port}"
  aws_elasticache_replication_group:
    configuration_endpoint_address: "{configuration_endpoint_address}"
    primary_endpoint_address: "{primary_endpoint_address}"
    reader_endpoint_address: "{reader_endpoint_address}"
    port: "{port}"
  aws_elasticache_serverless_cache:
    endpoint_0_address: "{endpoint.0.address}"
    endpoint_0_port: "{endpoint.0.port}"
    reader_endpoint_0_address: "{reader_endpoint.0.address}"
    reader_endpoint_0_port: "{reader_endpoint.0.port}"
