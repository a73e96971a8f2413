group: lakeformation

kinds:
  aws_lakeformation_*: "*"

versions:
  aws_lakeformation_permissions: {cluster: v1beta2}

externalNames:
  aws_lakeformation_identity_center_configuration:
    fromState: "{instance_arn}"
    unverified: true
  aws_lakeformation_lf_tag_expression:
    fromState: "{name}"
    unverified: true
  aws_lakeformation_opt_in:
    fromState: "{region}"
    unverified: true

references:
  aws_lakeformation_data_lake_settings:
    admins: aws_iam_user.arn
  aws_lakeformation_permissions:
    data_location.arn: aws_lakeformation_resource.arn
    database.name: aws_glue_catalog_database
    table_with_columns.name: aws_glue_catalog_table
