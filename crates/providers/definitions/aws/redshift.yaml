group: redshift

kinds:
  aws_redshift_*: "*"

versions:
  aws_redshift_cluster: {cluster: v1beta2}
  aws_redshift_scheduled_action: {cluster: v1beta2}

externalNames:
  aws_redshift_authentication_profile: {argument: authentication_profile_name}
  aws_redshift_cluster: {argument: cluster_identifier}
  aws_redshift_endpoint_access: {argument: endpoint_name}
  aws_redshift_event_subscription: {argument: name}
  aws_redshift_hsm_client_certificate: {argument: hsm_client_certificate_identifier}
  aws_redshift_hsm_configuration: {argument: hsm_configuration_identifier}
  aws_redshift_idc_application:
    fromState: "{redshift_idc_application_arn}"
    unverified: true
  aws_redshift_integration:
    fromState: "{arn}"
    unverified: true
  aws_redshift_namespace_registration:
    fromState: "{consumer_identifier}"
    unverified: true
  aws_redshift_scheduled_action: {argument: name}
  aws_redshift_snapshot_schedule: {argument: identifier}
  aws_redshift_subnet_group: {argument: name}

references:
  aws_redshift_cluster:
    default_iam_role_arn: aws_iam_role.arn
    iam_roles: {to: aws_iam_role, ref: iamRoleRefs, selector: iamRoleSelector}
    kms_key_id: aws_kms_key
  aws_redshift_endpoint_access:
    cluster_identifier: aws_redshift_cluster
    subnet_group_name: aws_redshift_subnet_group.id
  aws_redshift_event_subscription:
    source_ids: aws_redshift_cluster.id
  aws_redshift_scheduled_action:
    iam_role: aws_iam_role.arn
  aws_redshift_snapshot_copy_grant:
    kms_key_id: aws_kms_key
  aws_redshift_snapshot_schedule_association:
    cluster_identifier: aws_redshift_cluster.id
    schedule_identifier: aws_redshift_snapshot_schedule.id
  aws_redshift_usage_limit:
    cluster_identifier: aws_redshift_cluster.id
