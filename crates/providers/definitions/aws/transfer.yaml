group: transfer

kinds:
  aws_transfer_*: "*"

versions:
  aws_transfer_connector: {cluster: v1beta2}
  aws_transfer_server: {cluster: v1beta2}
  aws_transfer_user: {cluster: v1beta2}
  aws_transfer_workflow: {cluster: v1beta2}

externalNames:
  aws_transfer_host_key:
    fromState: "{host_key_id}"
    unverified: true
  aws_transfer_user:
    argument: user_name
    id: "{server_id}/{externalName}"
  aws_transfer_web_app:
    fromState: "{web_app_id}"
    unverified: true
  aws_transfer_web_app_customization:
    fromState: "{web_app_id}"
    unverified: true

references:
  aws_transfer_connector:
    access_role: aws_iam_role.arn
    sftp_config.user_secret_id: aws_secretsmanager_secret.id
  aws_transfer_server:
    certificate: aws_acm_certificate.arn
    directory_id: aws_directory_service_directory.id
    endpoint_details.address_allocation_ids: aws_eip.id
    endpoint_details.subnet_ids: aws_subnet.id
    endpoint_details.vpc_id: aws_vpc.id
    logging_role: aws_iam_role.arn
  aws_transfer_ssh_key:
    server_id: aws_transfer_server.id
    user_name: aws_transfer_user
  aws_transfer_tag:
    resource_arn: aws_transfer_server.arn
  aws_transfer_user:
    role: aws_iam_role.arn
    server_id: aws_transfer_server
  aws_transfer_workflow:
    steps.custom_step_details.target: aws_lambda_function.arn
