group: timestreaminfluxdb

kinds:
  aws_timestreaminfluxdb_*: "*"

references:
  aws_timestreaminfluxdb_db_cluster:
    log_delivery_configuration.s3_configuration.bucket_name: aws_s3_bucket
    vpc_security_group_ids: aws_security_group
    vpc_subnet_ids: aws_subnet
  aws_timestreaminfluxdb_db_instance:
    log_delivery_configuration.s3_configuration.bucket_name: aws_s3_bucket
    vpc_security_group_ids: aws_security_group
    vpc_subnet_ids: aws_subnet

fields:
  aws_timestreaminfluxdb_db_cluster:
    asObject:
      - log_delivery_configuration
      - log_delivery_configuration.s3_configuration
      - maintenance_schedule
  aws_timestreaminfluxdb_db_instance:
    asObject:
      - log_delivery_configuration
      - log_delivery_configuration.s3_configuration
      - maintenance_schedule
