group: sqs

kinds:
  aws_sqs_*: "*"

references:
  aws_sqs_queue_policy:
    queue_url: aws_sqs_queue.id
  aws_sqs_queue_redrive_allow_policy:
    queue_url: aws_sqs_queue.id
  aws_sqs_queue_redrive_policy:
    queue_url: aws_sqs_queue.id

fields:
  aws_sqs_queue:
    omit: [name_prefix]

connection:
  aws_sqs_queue:
    url: "{url}"

diff:
  aws_sqs_queue:
    equalAsJson: [policy, redrive_policy, redrive_allow_policy]
