group: redshiftserverless

kinds:
  aws_redshiftserverless_*: "*"
  aws_redshiftserverless_namespace: RedshiftServerlessNamespace

externalNames:
  aws_redshiftserverless_endpoint_access: {argument: endpoint_name}
  aws_redshiftserverless_namespace: {argument: namespace_name}
  aws_redshiftserverless_snapshot: {argument: snapshot_name}
  aws_redshiftserverless_workgroup: {argument: workgroup_name}

references:
  aws_redshiftserverless_namespace:
    default_iam_role_arn: aws_iam_role.arn
    iam_roles: {to: aws_iam_role, ref: iamRoleRefs, selector: iamRoleSelector}
    kms_key_id: aws_kms_key
  aws_redshiftserverless_resource_policy:
    resource_arn: aws_redshiftserverless_snapshot.arn
  aws_redshiftserverless_snapshot:
    namespace_name: aws_redshiftserverless_workgroup.namespace_name
  aws_redshiftserverless_usage_limit:
    resource_arn: aws_redshiftserverless_workgroup.arn
