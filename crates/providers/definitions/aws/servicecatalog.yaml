group: servicecatalog

kinds:
  aws_servicecatalog_*: "*"

versions:
  aws_servicecatalog_product: {cluster: v1beta2}
  aws_servicecatalog_service_action: {cluster: v1beta2}

references:
  aws_servicecatalog_budget_resource_association:
    budget_name: aws_budgets_budget
    resource_id: aws_servicecatalog_product
  aws_servicecatalog_constraint:
    portfolio_id: aws_servicecatalog_portfolio.id
    product_id: aws_servicecatalog_product.id
  aws_servicecatalog_portfolio_share:
    portfolio_id: aws_servicecatalog_portfolio.id
  aws_servicecatalog_principal_portfolio_association:
    portfolio_id: aws_servicecatalog_portfolio
    principal_arn: aws_iam_user.arn
  aws_servicecatalog_product_portfolio_association:
    portfolio_id: aws_servicecatalog_portfolio
    product_id: aws_servicecatalog_product
  aws_servicecatalog_provisioning_artifact:
    product_id: aws_servicecatalog_product.id
  aws_servicecatalog_tag_option_resource_association:
    resource_id: aws_servicecatalog_product
    tag_option_id: aws_servicecatalog_tag_option
