group: rolesanywhere

kinds:
  aws_rolesanywhere_*: "*"

references:
  aws_rolesanywhere_profile:
    role_arns: aws_iam_role.arn
