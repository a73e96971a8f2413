group: verifiedaccess

kinds:
  aws_verifiedaccess_*: "*"

references:
  aws_verifiedaccess_endpoint:
    cidr_options.cidr: aws_subnet.cidr_block
    cidr_options.subnet_ids: aws_subnet
    domain_certificate_arn: aws_acm_certificate.arn
    load_balancer_options.load_balancer_arn: aws_lb.arn
    load_balancer_options.subnet_ids: aws_subnet
    network_interface_options.network_interface_id: aws_network_interface.id
    verified_access_group_id: aws_verifiedaccess_group.id
  aws_verifiedaccess_group:
    verifiedaccess_instance_id: aws_verifiedaccess_instance.id
  aws_verifiedaccess_instance_logging_configuration:
    access_logs.cloudwatch_logs.log_group: aws_cloudwatch_log_group.id
    access_logs.kinesis_data_firehose.delivery_stream: aws_kinesis_firehose_delivery_stream.name
    access_logs.s3.bucket_name: aws_s3_bucket.id
    verifiedaccess_instance_id: aws_verifiedaccess_instance.id
  aws_verifiedaccess_instance_trust_provider_attachment:
    verifiedaccess_instance_id: aws_verifiedaccess_instance.id
    verifiedaccess_trust_provider_id: aws_verifiedaccess_trust_provider.id
