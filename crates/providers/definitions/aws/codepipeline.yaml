group: codepipeline

kinds:
  aws_codepipeline_*: "*"
  aws_codepipeline: Codepipeline

versions:
  aws_codepipeline: {cluster: v1beta2}
  aws_codepipeline_custom_action_type: {cluster: v1beta2}
  aws_codepipeline_webhook: {cluster: v1beta2}

externalNames:
  aws_codepipeline: {argument: name}
  aws_codepipeline_webhook:
    argument: name
    id: "arn:{provider.partition}:codepipeline:{provider.region}:{provider.account_id}:webhook:{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_codepipeline:
    artifact_store.location: aws_s3_bucket
  aws_codepipeline_webhook:
    target_pipeline: aws_codepipeline
