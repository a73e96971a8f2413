# What it takes to see a create through that was interrupted or failed. The choices are model-labelled.
format: 1

tagSearch:
  dataSource: aws_resourcegroupstaggingapi_resources
  key: tag_filter.key
  value: tag_filter.values
  region: region
  found: resource_tag_mapping_list.resource_arn
  # The whole ARN, or its last part.
  ids: ["(.*)", ".*[:/](.+)"]

lifecycle:
  # The tagging API covers these, and their create call carries the tags. AWS states no bound for its lag.
  aws_customer_gateway: {tagSearchLag: 600}
  aws_ebs_snapshot: {tagSearchLag: 600}
  aws_ec2_transit_gateway: {tagSearchLag: 600}
  aws_ec2_transit_gateway_vpc_attachment: {tagSearchLag: 600}
  aws_flow_log: {tagSearchLag: 600}
  aws_vpc_peering_connection: {tagSearchLag: 600}
  aws_vpn_connection: {tagSearchLag: 600}

  # These are tagged by a second call.
  aws_route53_zone: {searchMayMiss: true}
  aws_workmail_organization: {searchMayMiss: true}

  # A listing passes over a cluster that has no brokers yet.
  aws_msk_cluster:
    searchMayMiss: true
    readyWhen:
      bootstrap_brokers|bootstrap_brokers_tls|bootstrap_brokers_sasl_iam|bootstrap_brokers_sasl_scram: ["*"]
  aws_msk_serverless_cluster: {searchMayMiss: true}

  # Where the plugin shows a status, these are the ones that its own create waits for.
  aws_db_instance: {readyWhen: {status: [available, storage-optimization]}}
  aws_eks_cluster: {readyWhen: {status: [ACTIVE]}}
  aws_eks_fargate_profile: {readyWhen: {status: [ACTIVE]}}
  aws_eks_node_group: {readyWhen: {status: [ACTIVE]}}
  aws_elasticache_serverless_cache: {readyWhen: {status: [available]}}
  aws_emr_cluster: {readyWhen: {cluster_state: [RUNNING, WAITING]}}
  aws_mwaa_environment: {readyWhen: {status: [AVAILABLE]}}

  # It shows none for these, so they go by the address, which comes late in the create.
  aws_dax_cluster: {readyWhen: {nodes.address: ["*"]}}
  aws_docdb_cluster_instance: {readyWhen: {endpoint: ["*"]}}
  aws_elasticache_cluster: {readyWhen: {cache_nodes.address: ["*"]}}
  aws_elasticache_replication_group:
    readyWhen: {primary_endpoint_address|configuration_endpoint_address: ["*"]}
  aws_elasticsearch_domain: {readyWhen: {endpoint: ["*"]}}
  aws_memorydb_cluster: {readyWhen: {cluster_endpoint.address: ["*"]}}
  aws_mq_broker: {readyWhen: {instances.console_url: ["*"]}}
  aws_neptune_cluster_instance: {readyWhen: {address: ["*"]}}
  aws_opensearch_domain: {readyWhen: {endpoint|endpoint_v2: ["*"]}}
  aws_rds_cluster_instance: {readyWhen: {endpoint: ["*"]}}
  aws_redshift_cluster: {readyWhen: {dns_name: ["*"]}}
