group: budgets

kinds:
  aws_budgets_*: "*"

versions:
  aws_budgets_budget: {cluster: v1beta2}
  aws_budgets_budget_action: {cluster: v1beta2}

externalNames:
  aws_budgets_budget:
    argument: name
    id: "{account_id|provider.account_id}:{externalName}"

references:
  aws_budgets_budget_action:
    budget_name: aws_budgets_budget
    definition.iam_action_definition.policy_arn: aws_iam_policy.arn
    definition.iam_action_definition.roles: aws_iam_role
