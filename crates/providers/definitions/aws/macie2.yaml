group: macie2

kinds:
  aws_macie2_*: "*"

versions:
  aws_macie2_classification_job: {cluster: v1beta2}
  aws_macie2_findings_filter: {cluster: v1beta2}

externalNames:
  aws_macie2_organization_configuration:
    fromState: "{region}"
    unverified: true

fields:
  aws_macie2_classification_job:
    omit: [name_prefix]
  aws_macie2_custom_data_identifier:
    omit: [name_prefix]
  aws_macie2_findings_filter:
    omit: [name_prefix]
