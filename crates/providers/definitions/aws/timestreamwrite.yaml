group: timestreamwrite

kinds:
  aws_timestreamwrite_*: "*"

versions:
  aws_timestreamwrite_table: {cluster: v1beta2}

externalNames:
  aws_timestreamwrite_database: {argument: database_name}
  aws_timestreamwrite_table: {id: "{table_name}:{database_name}"}

references:
  aws_timestreamwrite_database:
    kms_key_id: aws_kms_key
  aws_timestreamwrite_table:
    database_name: aws_timestreamwrite_database
