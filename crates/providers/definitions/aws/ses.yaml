group: ses

kinds:
  aws_ses_*: "*"

versions:
  aws_ses_configuration_set: {cluster: v1beta2}
  aws_ses_event_destination: {cluster: v1beta2}

externalNames:
  aws_ses_configuration_set: {argument: name}
  aws_ses_domain_dkim: {argument: domain}
  aws_ses_domain_identity: {argument: domain}
  aws_ses_event_destination: {argument: name}
  aws_ses_receipt_filter: {argument: name}
  aws_ses_template: {argument: name}

references:
  aws_ses_domain_mail_from:
    domain: aws_ses_domain_identity
  aws_ses_event_destination:
    configuration_set_name: aws_ses_configuration_set
    kinesis_destination.stream_arn: aws_kinesis_firehose_delivery_stream.arn
    sns_destination.topic_arn: aws_sns_topic.arn
  aws_ses_identity_notification_topic:
    identity: aws_ses_domain_identity
    topic_arn: aws_sns_topic.arn
  aws_ses_identity_policy:
    identity: aws_ses_domain_identity.arn
