group: amp

kinds:
  aws_prometheus_*: "*"

versions:
  aws_prometheus_workspace: {cluster: v1beta2}

externalNames:
  aws_prometheus_query_logging_configuration:
    fromState: "{workspace_id}"
    unverified: true
  aws_prometheus_resource_policy:
    fromState: "{workspace_id}"
    unverified: true
  aws_prometheus_rule_group_namespace:
    argument: name
    id: "arn:{provider.partition}:aps:{provider.region}:{provider.account_id}:rulegroupsnamespace/{workspace_id}/{externalName}"
    wholeIdPrefix: "arn:"
  aws_prometheus_workspace_configuration:
    fromState: "{workspace_id}"
    unverified: true

references:
  aws_prometheus_alert_manager_definition:
    workspace_id: aws_prometheus_workspace
  aws_prometheus_rule_group_namespace:
    workspace_id: aws_prometheus_workspace
  aws_prometheus_scraper:
    destination.amp.workspace_arn: aws_prometheus_workspace.arn
    role_configuration.source_role_arn: aws_iam_role.arn
    source.eks.cluster_arn: aws_eks_cluster.arn
    source.eks.security_group_ids: aws_security_group
    source.eks.subnet_ids: aws_subnet
    source.vpc.security_group_ids: aws_security_group.id
    source.vpc.subnet_ids: aws_subnet.id
  aws_prometheus_workspace:
    kms_key_arn: aws_kms_key
