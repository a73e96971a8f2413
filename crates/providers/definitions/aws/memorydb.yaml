group: memorydb

kinds:
  aws_memorydb_*: "*"

versions:
  aws_memorydb_user: {cluster: v1beta2}

externalNames:
  aws_memorydb_acl: {argument: name}
  aws_memorydb_cluster: {argument: name}
  aws_memorydb_multi_region_cluster: {fromState: "{multi_region_cluster_name}"}
  aws_memorydb_parameter_group: {argument: name}
  aws_memorydb_snapshot: {argument: name}
  aws_memorydb_subnet_group: {argument: name}
  aws_memorydb_user: {argument: user_name}

references:
  aws_memorydb_cluster:
    acl_name: aws_memorydb_acl
    kms_key_arn: aws_kms_key
    parameter_group_name: aws_memorydb_parameter_group
    subnet_group_name: aws_memorydb_subnet_group
  aws_memorydb_snapshot:
    cluster_name: aws_memorydb_cluster
    kms_key_arn: aws_kms_key

connection:
  aws_memorydb_cluster:
    cluster_endpoint_0_address: "{cluster_endpoint.0.address}"
    cluster_endpoint_0_port: "{cluster_endpoint.0.port}"
    shard_node_#+1_#+1_endpoint_address: "{shards.#.nodes.#.endpoint.0.address}"
    shard_node_#+1_#+1_endpoint_port: "{shards.#.nodes.#.endpoint.0.port}"
