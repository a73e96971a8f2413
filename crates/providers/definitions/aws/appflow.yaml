group: appflow

kinds:
  aws_appflow_*: "*"

versions:
  aws_appflow_flow: {cluster: v1beta2}

externalNames:
  aws_appflow_flow:
    argument: name
    importId: "{externalName}"
    id: "arn:{provider.partition}:appflow:{provider.region}:{provider.account_id}:flow/{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_appflow_flow:
    destination_flow_config.destination_connector_properties.s3.bucket_name: aws_s3_bucket_policy.bucket
    source_flow_config.source_connector_properties.s3.bucket_name: aws_s3_bucket_policy.bucket
