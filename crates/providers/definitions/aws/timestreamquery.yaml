group: timestreamquery

kinds:
  aws_timestreamquery_*: "*"

externalNames:
  aws_timestreamquery_scheduled_query:
    fromState: "{arn}"
    unverified: true
