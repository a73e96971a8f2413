group: pipes

kinds:
  aws_pipes_pipe: Pipe

externalNames:
  aws_pipes_pipe: {argument: name}

references:
  aws_pipes_pipe:
    enrichment: aws_cloudwatch_event_api_destination.arn
    log_configuration.cloudwatch_logs_log_destination.log_group_arn: aws_cloudwatch_log_group.arn
    source: aws_sqs_queue.arn
    target: aws_sqs_queue.arn
