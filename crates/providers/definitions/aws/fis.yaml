group: fis

kinds:
  aws_fis_*: "*"

versions:
  aws_fis_experiment_template: {cluster: v1beta2}

externalNames:
  aws_fis_target_account_configuration:
    fromState: "{account_id},{experiment_template_id}"
    unverified: true

references:
  aws_fis_experiment_template:
    experiment_report_configuration.data_sources.cloudwatch_dashboard.dashboard_arn: aws_cloudwatch_dashboard.dashboard_arn
    experiment_report_configuration.outputs.s3_configuration.bucket_name: aws_s3_bucket
