group: dynamodb

kinds:
  aws_dynamodb_*: "*"

versions:
  aws_dynamodb_table: {cluster: v1beta2}

externalNames:
  aws_dynamodb_global_secondary_index:
    fromState: "{arn}"
    unverified: true
  aws_dynamodb_global_table: {argument: name}
  aws_dynamodb_resource_policy: {id: "{resource_arn}"}
  aws_dynamodb_table: {argument: name}
  aws_dynamodb_tag: {id: "{resource_arn},{key}"}

references:
  aws_dynamodb_contributor_insights:
    table_name: aws_dynamodb_table
  aws_dynamodb_kinesis_streaming_destination:
    stream_arn: aws_kinesis_stream.id
    table_name: aws_dynamodb_table
  aws_dynamodb_resource_policy:
    resource_arn: aws_dynamodb_table.arn
  aws_dynamodb_table_item:
    table_name: aws_dynamodb_table
  aws_dynamodb_table_replica:
    global_table_arn: aws_dynamodb_table.arn
    kms_key_arn: aws_kms_key
