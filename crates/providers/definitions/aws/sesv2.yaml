group: sesv2

kinds:
  aws_sesv2_*: "*"

versions:
  aws_sesv2_configuration_set: {cluster: v1beta2}
  aws_sesv2_configuration_set_event_destination: {cluster: v1beta2}
  aws_sesv2_email_identity: {cluster: v1beta2}

externalNames:
  aws_sesv2_configuration_set: {argument: configuration_set_name}
  aws_sesv2_dedicated_ip_pool: {argument: pool_name}
  aws_sesv2_email_identity: {argument: email_identity}
  aws_sesv2_email_identity_feedback_attributes: {argument: email_identity}
  aws_sesv2_email_identity_mail_from_attributes: {argument: email_identity}
  aws_sesv2_tenant:
    fromState: "{tenant_name}"
    unverified: true
  aws_sesv2_tenant_resource_association:
    fromState: "{resource_arn},{tenant_name}"
    unverified: true

references:
  aws_sesv2_configuration_set_event_destination:
    configuration_set_name: aws_sesv2_configuration_set
    event_destination.kinesis_firehose_destination.delivery_stream_arn: aws_kinesis_firehose_delivery_stream.arn
    event_destination.pinpoint_destination.application_arn: aws_pinpoint_app.arn
    event_destination.sns_destination.topic_arn: aws_sns_topic.arn
  aws_sesv2_email_identity:
    configuration_set_name: aws_sesv2_configuration_set
