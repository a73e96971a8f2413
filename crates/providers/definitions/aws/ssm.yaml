group: ssm

kinds:
  aws_ssm_*: "*"

versions:
  aws_ssm_association: {cluster: v1beta2}
  aws_ssm_maintenance_window_task: {cluster: v1beta2}
  aws_ssm_resource_data_sync: {cluster: v1beta2}

externalNames:
  aws_ssm_document: {argument: name}
  aws_ssm_parameter: {argument: name}
  aws_ssm_resource_data_sync: {argument: name}

references:
  aws_ssm_activation:
    iam_role: aws_iam_role.id
  aws_ssm_association:
    name: aws_ssm_document
    targets.values: aws_instance.id
  aws_ssm_default_patch_baseline:
    baseline_id: aws_ssm_patch_baseline.id
    operating_system: aws_ssm_patch_baseline.operating_system
  aws_ssm_maintenance_window_target:
    window_id: aws_ssm_maintenance_window.id
  aws_ssm_maintenance_window_task:
    targets.values: aws_instance.id
    task_arn: aws_lambda_function.arn
    task_invocation_parameters.automation_parameters.parameter.values: aws_instance.id
    task_invocation_parameters.run_command_parameters.notification_config.notification_arn: aws_sns_topic.arn
    task_invocation_parameters.run_command_parameters.output_s3_bucket: aws_s3_bucket.id
    window_id: aws_ssm_maintenance_window.id
  aws_ssm_patch_group:
    baseline_id: aws_ssm_patch_baseline.id
  aws_ssm_resource_data_sync:
    s3_destination.bucket_name: aws_s3_bucket
    s3_destination.region: aws_s3_bucket.region
