group: elbv2

kinds:
  aws_alb_*: ALB*
  aws_lb_*: LB*
  aws_alb: ALB
  aws_lb: LB

versions:
  aws_lb: {cluster: v1beta2}
  aws_lb_listener: {cluster: v1beta2}
  aws_lb_listener_rule: {cluster: v1beta2}
  aws_lb_target_group: {cluster: v1beta2}

references:
  aws_lb:
    access_logs.bucket: aws_s3_bucket
    security_groups:
      to: aws_security_group
      ref: securityGroupRefs
      selector: securityGroupSelector
    subnets: {to: aws_subnet, ref: subnetRefs, selector: subnetSelector}
  aws_lb_listener:
    default_action.forward.target_group.arn: aws_lb_target_group
    default_action.target_group_arn: aws_lb_target_group
    load_balancer_arn: aws_lb
  aws_lb_listener_certificate:
    certificate_arn: aws_acm_certificate.arn
    listener_arn: aws_lb_listener.arn
  aws_lb_listener_rule:
    action.authenticate_cognito.user_pool_arn: aws_cognito_user_pool.arn
    action.authenticate_cognito.user_pool_client_id: aws_cognito_user_pool_client.id
    action.authenticate_cognito.user_pool_domain: aws_cognito_user_pool_domain.domain
    action.forward.target_group.arn: aws_lb_target_group.arn
    action.target_group_arn: aws_lb_target_group.arn
    listener_arn: aws_lb_listener.arn
  aws_lb_target_group_attachment:
    target_group_arn: aws_lb_target_group

fields:
  aws_lb:
    omit: [name_prefix]
  aws_lb_listener:
    indexed: [default_action]
  aws_lb_target_group:
    omit: [name_prefix]
  aws_lb_trust_store:
    omit: [name_prefix]
