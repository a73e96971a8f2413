group: codestarnotifications

kinds:
  aws_codestarnotifications_notification_rule: NotificationRule

references:
  aws_codestarnotifications_notification_rule:
    resource: aws_codecommit_repository.arn
    target.address: aws_sns_topic.arn
