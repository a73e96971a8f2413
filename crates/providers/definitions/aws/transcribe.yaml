group: transcribe

kinds:
  aws_transcribe_*: "*"

versions:
  aws_transcribe_language_model: {cluster: v1beta2}

externalNames:
  aws_transcribe_language_model: {argument: model_name}
  aws_transcribe_vocabulary: {argument: vocabulary_name}
  aws_transcribe_vocabulary_filter: {argument: vocabulary_filter_name}

references:
  aws_transcribe_language_model:
    input_data_config.data_access_role_arn: aws_iam_role.arn
