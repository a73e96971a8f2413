group: sagemaker

kinds:
  aws_sagemaker_*: "*"

plurals:
  aws_sagemaker_device_fleet: devicefleet

versions:
  aws_sagemaker_app: {cluster: v1beta2}
  aws_sagemaker_app_image_config: {cluster: v1beta2}
  aws_sagemaker_code_repository: {cluster: v1beta2}
  aws_sagemaker_device: {cluster: v1beta2}
  aws_sagemaker_device_fleet: {cluster: v1beta2}
  aws_sagemaker_domain: {cluster: v1beta2}
  aws_sagemaker_endpoint: {cluster: v1beta2}
  aws_sagemaker_endpoint_configuration: {cluster: v1beta2}
  aws_sagemaker_feature_group: {cluster: v1beta2}
  aws_sagemaker_model: {cluster: v1beta2}
  aws_sagemaker_notebook_instance: {cluster: v1beta2}
  aws_sagemaker_space: {cluster: v1beta2}
  aws_sagemaker_user_profile: {cluster: v1beta2}
  aws_sagemaker_workforce: {cluster: v1beta2}
  aws_sagemaker_workteam: {cluster: v1beta2}

externalNames:
  aws_sagemaker_algorithm:
    fromState: "{arn}"
    unverified: true
  aws_sagemaker_app_image_config: {argument: app_image_config_name}
  aws_sagemaker_code_repository: {argument: code_repository_name}
  aws_sagemaker_device_fleet: {argument: device_fleet_name}
  aws_sagemaker_endpoint: {argument: name}
  aws_sagemaker_endpoint_configuration: {argument: name}
  aws_sagemaker_feature_group: {argument: feature_group_name}
  aws_sagemaker_hyper_parameter_tuning_job:
    fromState: "{arn}"
    unverified: true
  aws_sagemaker_image: {argument: image_name}
  aws_sagemaker_labeling_job:
    fromState: "{labeling_job_arn}"
    unverified: true
  aws_sagemaker_mlflow_app:
    fromState: "{arn}"
    unverified: true
  aws_sagemaker_mlflow_tracking_server: {argument: tracking_server_name}
  aws_sagemaker_model: {argument: name}
  aws_sagemaker_model_card:
    fromState: "{model_card_arn}"
    unverified: true
  aws_sagemaker_model_card_export_job:
    fromState: "{model_card_export_job_arn}"
    unverified: true
  aws_sagemaker_model_package_group: {argument: model_package_group_name}
  aws_sagemaker_notebook_instance: {argument: name}
  aws_sagemaker_notebook_instance_lifecycle_configuration: {argument: name}
  aws_sagemaker_studio_lifecycle_config: {argument: studio_lifecycle_config_name}
  aws_sagemaker_training_job:
    fromState: "{arn}"
    unverified: true
  aws_sagemaker_workforce: {argument: workforce_name}
  aws_sagemaker_workteam: {argument: workteam_name}

references:
  aws_sagemaker_app:
    domain_id: aws_sagemaker_domain.id
    user_profile_name: aws_sagemaker_user_profile.user_profile_name
  aws_sagemaker_code_repository:
    git_config.secret_arn: aws_secretsmanager_secret.arn
  aws_sagemaker_device:
    device_fleet_name: aws_sagemaker_device_fleet
  aws_sagemaker_domain:
    default_user_settings.execution_role: aws_iam_role.arn
    default_user_settings.kernel_gateway_app_settings.custom_image.app_image_config_name: aws_sagemaker_app_image_config
    default_user_settings.kernel_gateway_app_settings.custom_image.image_name: aws_sagemaker_image_version.image_name
    kms_key_id: aws_kms_key
  aws_sagemaker_endpoint:
    endpoint_config_name: aws_sagemaker_endpoint_configuration
  aws_sagemaker_endpoint_configuration:
    kms_key_arn: aws_kms_key
    production_variants.model_name: aws_sagemaker_model
  aws_sagemaker_image_version:
    image_name: aws_sagemaker_image.id
  aws_sagemaker_model_package_group_policy:
    model_package_group_name: aws_sagemaker_model_package_group
  aws_sagemaker_notebook_instance:
    default_code_repository: aws_sagemaker_code_repository
    kms_key_id: aws_kms_key
  aws_sagemaker_space:
    domain_id: aws_sagemaker_domain.id
  aws_sagemaker_user_profile:
    domain_id: aws_sagemaker_domain.id
  aws_sagemaker_workforce:
    cognito_config.client_id: aws_cognito_user_pool_client.id
    cognito_config.user_pool: aws_cognito_user_pool_domain.user_pool_id
  aws_sagemaker_workteam:
    member_definition.cognito_member_definition.client_id: aws_cognito_user_pool_client.id
    member_definition.cognito_member_definition.user_group: aws_cognito_user_group.name
    member_definition.cognito_member_definition.user_pool: aws_cognito_user_pool_domain.user_pool_id
    workforce_name: aws_sagemaker_workforce.id
