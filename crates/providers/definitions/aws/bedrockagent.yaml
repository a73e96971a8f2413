group: bedrockagent

kinds:
  aws_bedrockagent_*: "*"

references:
  aws_bedrockagent_agent:
    agent_resource_role_arn: aws_iam_role.arn
    customer_encryption_key_arn: aws_kms_key.arn
