group: cloudformation

kinds:
  aws_cloudformation_*: "*"

versions:
  aws_cloudformation_stack_set: {cluster: v1beta2}
  aws_cloudformation_stack_set_instance: {cluster: v1beta2}

externalNames:
  aws_cloudformation_stack:
    id: "arn:{provider.partition}:cloudformation:{provider.region}:{provider.account_id}:stack/{name}/{externalName}"
    wholeIdPrefix: "arn:"
  aws_cloudformation_stack_set: {argument: name}

references:
  aws_cloudformation_stack_set:
    administration_role_arn: aws_iam_role.arn
  aws_cloudformation_stack_set_instance:
    stack_set_name: aws_cloudformation_stack_set
