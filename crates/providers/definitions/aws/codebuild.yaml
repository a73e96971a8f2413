group: codebuild

kinds:
  aws_codebuild_*: "*"

externalNames:
  aws_codebuild_project:
    argument: name
    id: "arn:{provider.partition}:codebuild:{provider.region}:{provider.account_id}:project/{externalName}"
    wholeIdPrefix: "arn:"
  aws_codebuild_report_group:
    argument: name
    id: "arn:{provider.partition}:codebuild:{provider.region}:{provider.account_id}:report-group/{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_codebuild_project:
    cache.location: aws_s3_bucket
    service_role: aws_iam_role.arn
    vpc_config.security_group_ids: aws_security_group.id
    vpc_config.subnets: aws_subnet.id
    vpc_config.vpc_id: aws_vpc.id
  aws_codebuild_report_group:
    export_config.s3_destination.bucket: aws_s3_bucket.id
    export_config.s3_destination.encryption_key: aws_kms_key.arn
  aws_codebuild_webhook:
    project_name: aws_codebuild_project

lifecycle:
  aws_codebuild_report_group:
    deletionArguments: [delete_reports]
