group: dms

kinds:
  aws_dms_*: "*"

versions:
  aws_dms_endpoint: {cluster: v1beta2}

externalNames:
  aws_dms_certificate: {argument: certificate_id}
  aws_dms_endpoint: {argument: endpoint_id}
  aws_dms_event_subscription: {argument: name}
  aws_dms_replication_instance: {argument: replication_instance_id}
  aws_dms_replication_subnet_group: {argument: replication_subnet_group_id}
  aws_dms_replication_task: {argument: replication_task_id}
  aws_dms_s3_endpoint: {argument: endpoint_id}

references:
  aws_dms_endpoint:
    secrets_manager_access_role_arn: aws_iam_role.arn
    service_access_role: aws_iam_role.arn
  aws_dms_event_subscription:
    source_ids: aws_dms_replication_task
  aws_dms_replication_instance:
    kms_key_arn: aws_kms_key
    replication_subnet_group_id: aws_dms_replication_subnet_group.id
  aws_dms_replication_task:
    replication_instance_arn: aws_dms_replication_instance.replication_instance_arn
    source_endpoint_arn: aws_dms_endpoint.endpoint_arn
    target_endpoint_arn: aws_dms_endpoint.endpoint_arn
  aws_dms_s3_endpoint:
    kms_key_arn: aws_kms_key
    server_side_encryption_kms_key_id: aws_kms_key.arn
    service_access_role_arn: aws_iam_role.arn

diff:
  aws_dms_endpoint:
    equalIgnoringCase: [endpoint_type]
