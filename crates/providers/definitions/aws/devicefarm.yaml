group: devicefarm

kinds:
  aws_devicefarm_*: "*"

versions:
  aws_devicefarm_test_grid_project: {cluster: v1beta2}

references:
  aws_devicefarm_device_pool:
    project_arn: aws_devicefarm_project.arn
  aws_devicefarm_network_profile:
    project_arn: aws_devicefarm_project.arn
  aws_devicefarm_test_grid_project:
    vpc_config.vpc_id: aws_vpc.id
  aws_devicefarm_upload:
    project_arn: aws_devicefarm_project.arn
