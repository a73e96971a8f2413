group: inspector

kinds:
  aws_inspector_*: "*"

references:
  aws_inspector_assessment_target:
    resource_group_arn: aws_inspector_resource_group.arn
  aws_inspector_assessment_template:
    event_subscription.topic_arn: aws_sns_topic.arn
    target_arn: aws_inspector_assessment_target.arn
