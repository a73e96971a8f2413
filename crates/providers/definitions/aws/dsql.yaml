group: dsql

kinds:
  aws_dsql_*: "*"

externalNames:
  aws_dsql_cluster: {fromState: "{identifier}"}
  aws_dsql_cluster_peering: {fromState: "{identifier}"}

references:
  aws_dsql_cluster_peering:
    clusters: aws_dsql_cluster.arn
    identifier: aws_dsql_cluster.identifier
