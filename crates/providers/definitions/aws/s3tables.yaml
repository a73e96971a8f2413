group: s3tables

kinds:
  aws_s3tables_*: "*"

externalNames:
  aws_s3tables_namespace:
    fromState: "{table_bucket_arn};{namespace}"
    unverified: true
  aws_s3tables_table:
    fromState: "{arn}"
    unverified: true
  aws_s3tables_table_bucket:
    fromState: "{arn}"
    unverified: true
  aws_s3tables_table_bucket_policy:
    fromState: "{table_bucket_arn}"
    unverified: true
  aws_s3tables_table_bucket_replication:
    fromState: "{table_bucket_arn}"
    unverified: true
  aws_s3tables_table_policy:
    fromState: "{table_bucket_arn};{namespace};{name}"
    unverified: true
  aws_s3tables_table_replication:
    fromState: "{table_arn}"
    unverified: true
