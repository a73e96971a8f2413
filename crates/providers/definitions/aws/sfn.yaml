group: sfn

kinds:
  aws_sfn_*: "*"

versions:
  aws_sfn_state_machine: {cluster: v1beta2}

externalNames:
  aws_sfn_activity:
    argument: name
    id: "arn:{provider.partition}:states:{provider.region}:{provider.account_id}:activity:{externalName}"
    wholeIdPrefix: "arn:"
  aws_sfn_state_machine:
    argument: name
    id: "arn:{provider.partition}:states:{provider.region}:{provider.account_id}:stateMachine:{externalName}"
    wholeIdPrefix: "arn:"
