group: amplify

kinds:
  aws_amplify_*: "*"

versions:
  aws_amplify_app: {cluster: v1beta2}

externalNames:
  aws_amplify_backend_environment:
    argument: environment_name
    id: "{app_id}/{externalName}"
  aws_amplify_branch:
    argument: branch_name
    id: "{app_id}/{externalName}"

references:
  aws_amplify_app:
    compute_role_arn: aws_iam_role.arn
    iam_service_role_arn: aws_iam_role.arn
  aws_amplify_backend_environment:
    app_id: aws_amplify_app.id
  aws_amplify_branch:
    app_id: aws_amplify_app.id
  aws_amplify_webhook:
    app_id: aws_amplify_app.id
    branch_name: aws_amplify_branch
