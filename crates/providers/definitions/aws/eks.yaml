group: eks

kinds:
  aws_eks_*: "*"

versions:
  aws_eks_cluster: {cluster: v1beta2}
  aws_eks_identity_provider_config: {cluster: v1beta2}
  aws_eks_node_group: {cluster: v1beta2}

externalNames:
  aws_eks_access_entry: {id: "{cluster_name}:{principal_arn}"}
  aws_eks_access_policy_association: {id: "{cluster_name}#{principal_arn}#{policy_arn}"}
  aws_eks_capability: {fromState: "{cluster_name},{capability_name}"}
  aws_eks_cluster: {argument: name}
  aws_eks_fargate_profile:
    argument: fargate_profile_name
    id: "{cluster_name}:{externalName}"
  aws_eks_identity_provider_config:
    argument: oidc.identity_provider_config_name
    id: "{cluster_name}:{externalName}"
  aws_eks_node_group:
    argument: node_group_name
    id: "{cluster_name}:{externalName}"
  aws_eks_pod_identity_association: {importId: "{cluster_name},{externalName}"}

references:
  aws_eks_access_entry:
    cluster_name: aws_eks_cluster.id
    principal_arn:
      to: aws_iam_role.arn
      ref: principalArnFromRoleRef
      selector: principalArnFromRoleSelector
  aws_eks_access_policy_association:
    cluster_name: aws_eks_cluster.id
    principal_arn: aws_eks_access_entry.principal_arn
  aws_eks_addon:
    cluster_name: aws_eks_cluster
    service_account_role_arn: aws_iam_role.arn
  aws_eks_capability:
    cluster_name: aws_eks_cluster
  aws_eks_fargate_profile:
    cluster_name: aws_eks_cluster
    pod_execution_role_arn: aws_iam_role.arn
  aws_eks_identity_provider_config:
    cluster_name: aws_eks_cluster
  aws_eks_node_group:
    cluster_name: aws_eks_cluster
    node_role_arn: aws_iam_role.arn
    remote_access.source_security_group_ids:
      to: aws_security_group
      ref: sourceSecurityGroupIdRefs
      selector: sourceSecurityGroupIdSelector
    version: aws_eks_cluster.version
  aws_eks_pod_identity_association:
    cluster_name: aws_eks_cluster
    target_role_arn: aws_iam_role.arn

fields:
  aws_eks_capability:
    asObject:
      - configuration
      - configuration.argo_cd
      - configuration.argo_cd.aws_idc
      - configuration.argo_cd.network_access
