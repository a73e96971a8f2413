group: imagebuilder

kinds:
  aws_imagebuilder_*: "*"

versions:
  aws_imagebuilder_container_recipe: {cluster: v1beta2}
  aws_imagebuilder_distribution_configuration: {cluster: v1beta2}
  aws_imagebuilder_image: {cluster: v1beta2}
  aws_imagebuilder_image_pipeline: {cluster: v1beta2}
  aws_imagebuilder_image_recipe: {cluster: v1beta2}
  aws_imagebuilder_infrastructure_configuration: {cluster: v1beta2}

references:
  aws_imagebuilder_component:
    kms_key_id: aws_kms_key
  aws_imagebuilder_container_recipe:
    component.component_arn: aws_imagebuilder_component.arn
    kms_key_id: aws_kms_key
    target_repository.repository_name: aws_ecr_repository
  aws_imagebuilder_image:
    distribution_configuration_arn: aws_imagebuilder_distribution_configuration.arn
    image_recipe_arn: aws_imagebuilder_image_recipe.arn
    infrastructure_configuration_arn: aws_imagebuilder_infrastructure_configuration.arn
  aws_imagebuilder_image_pipeline:
    image_recipe_arn: aws_imagebuilder_image_recipe.arn
    infrastructure_configuration_arn: aws_imagebuilder_infrastructure_configuration.arn
  aws_imagebuilder_image_recipe:
    component.component_arn: aws_imagebuilder_component.arn
  aws_imagebuilder_infrastructure_configuration:
    instance_profile_name: aws_iam_instance_profile
    key_pair: aws_key_pair
    logging.s3_logs.s3_bucket_name: aws_s3_bucket
