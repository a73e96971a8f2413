group: kinesis

kinds:
  aws_kinesis_*: "*"

versions:
  aws_kinesis_stream: {cluster: v1beta2}

externalNames:
  aws_kinesis_stream:
    argument: name
    id: "arn:{provider.partition}:kinesis:{provider.region}:{provider.account_id}:stream/{externalName}"
    importId: "{externalName}"

references:
  aws_kinesis_stream:
    kms_key_id: aws_kms_key
  aws_kinesis_stream_consumer:
    stream_arn: aws_kinesis_stream.id

fields:
  aws_kinesis_stream:
    omit: [arn]
