group: sns

kinds:
  aws_sns_*: "*"

externalNames:
  aws_sns_platform_application:
    argument: name
    id: "arn:{provider.partition}:sns:{provider.region}:{provider.account_id}:app/{platform|'GCM'}/{externalName}"
    wholeIdPrefix: "arn:"
  aws_sns_topic:
    argument: name
    id: "arn:{provider.partition}:sns:{provider.region}:{provider.account_id}:{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_sns_platform_application:
    failure_feedback_role_arn: aws_iam_role.arn
    success_feedback_role_arn: aws_iam_role.arn
  aws_sns_sms_preferences:
    delivery_status_iam_role_arn: aws_iam_role.arn
  aws_sns_topic:
    application_failure_feedback_role_arn: aws_iam_role.arn
    application_success_feedback_role_arn: aws_iam_role.arn
    firehose_failure_feedback_role_arn: aws_iam_role.arn
    firehose_success_feedback_role_arn: aws_iam_role.arn
    http_failure_feedback_role_arn: aws_iam_role.arn
    http_success_feedback_role_arn: aws_iam_role.arn
    lambda_failure_feedback_role_arn: aws_iam_role.arn
    lambda_success_feedback_role_arn: aws_iam_role.arn
    sqs_failure_feedback_role_arn: aws_iam_role.arn
    sqs_success_feedback_role_arn: aws_iam_role.arn
  aws_sns_topic_policy:
    arn: aws_sns_topic.arn
  aws_sns_topic_subscription:
    endpoint: aws_sqs_queue.arn
    subscription_role_arn: aws_iam_role.arn
    topic_arn: aws_sns_topic.arn

connection:
  aws_sns_topic:
    arn: "{arn}"

diff:
  aws_sns_topic:
    equalAsJson: [policy, delivery_policy]
