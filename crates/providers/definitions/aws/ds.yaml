group: ds

kinds:
  aws_directory_service_*: "*"

versions:
  aws_directory_service_directory: {cluster: v1beta2}
  aws_directory_service_shared_directory: {cluster: v1beta2}

externalNames:
  aws_directory_service_conditional_forwarder: {id: "{directory_id}:{remote_domain_name}"}

references:
  aws_directory_service_conditional_forwarder:
    directory_id: aws_directory_service_directory.id
  aws_directory_service_directory:
    connect_settings.subnet_ids: aws_subnet
    connect_settings.vpc_id: aws_vpc.id
    vpc_settings.subnet_ids: aws_subnet
    vpc_settings.vpc_id: aws_vpc.id
  aws_directory_service_shared_directory:
    directory_id: aws_directory_service_directory.id
