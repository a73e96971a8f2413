group: cloud9

kinds:
  aws_cloud9_*: "*"

externalNames:
  aws_cloud9_environment_membership: {id: "{environment_id}#{user_arn}"}

references:
  aws_cloud9_environment_membership:
    environment_id: aws_cloud9_environment_ec2.id
    user_arn: aws_iam_user.arn
