group: cur

kinds:
  aws_cur_report_definition: ReportDefinition

externalNames:
  aws_cur_report_definition: {argument: report_name}

references:
  aws_cur_report_definition:
    s3_bucket: aws_s3_bucket
