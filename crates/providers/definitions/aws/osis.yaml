group: osis

kinds:
  aws_osis_pipeline: Pipeline

externalNames:
  aws_osis_pipeline: {argument: pipeline_name}

references:
  aws_osis_pipeline:
    pipeline_role_arn: aws_iam_role.arn
