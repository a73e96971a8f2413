group: qldb

kinds:
  aws_qldb_*: "*"

versions:
  aws_qldb_stream: {cluster: v1beta2}

externalNames:
  aws_qldb_ledger: {argument: name}

references:
  aws_qldb_ledger:
    kms_key: aws_kms_key
  aws_qldb_stream:
    kinesis_configuration.stream_arn: aws_kinesis_stream.id
    ledger_name: aws_qldb_ledger.id
