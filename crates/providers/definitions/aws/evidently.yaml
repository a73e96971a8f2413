group: evidently

kinds:
  aws_evidently_*: "*"

versions:
  aws_evidently_feature: {cluster: v1beta2}
  aws_evidently_project: {cluster: v1beta2}

externalNames:
  aws_evidently_feature:
    argument: name
    id: "{externalName}:{project}"
  aws_evidently_segment:
    argument: name
    id: "arn:{provider.partition}:evidently:{provider.region}:{provider.account_id}:segment/{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_evidently_feature:
    project: aws_evidently_project.name
