group: athena

kinds:
  aws_athena_*: "*"

versions:
  aws_athena_database: {cluster: v1beta2}
  aws_athena_workgroup: {cluster: v1beta2}

externalNames:
  aws_athena_capacity_reservation:
    fromState: "{name}"
    unverified: true
  aws_athena_data_catalog: {argument: name}
  aws_athena_database: {argument: name}
  aws_athena_workgroup: {argument: name}

references:
  aws_athena_database:
    bucket: aws_s3_bucket.id
  aws_athena_named_query:
    database: aws_athena_database
    workgroup: aws_athena_workgroup.id
