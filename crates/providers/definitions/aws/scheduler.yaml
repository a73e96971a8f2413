group: scheduler

kinds:
  aws_scheduler_*: "*"

versions:
  aws_scheduler_schedule: {cluster: v1beta2}

references:
  aws_scheduler_schedule:
    kms_key_arn: aws_kms_key
    target.arn: aws_sqs_queue.arn

fields:
  aws_scheduler_schedule:
    omit: [name_prefix]
  aws_scheduler_schedule_group:
    omit: [name_prefix]
