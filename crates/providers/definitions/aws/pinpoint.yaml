group: pinpoint

kinds:
  aws_pinpoint_*: "*"

versions:
  aws_pinpoint_app: {cluster: v1beta2}

externalNames:
  aws_pinpoint_email_template:
    fromState: "{arn}"
    unverified: true

references:
  aws_pinpoint_sms_channel:
    application_id: aws_pinpoint_app.application_id

fields:
  aws_pinpoint_app:
    omit: [name_prefix]
