group: iot

kinds:
  aws_iot_*: "*"

versions:
  aws_iot_indexing_configuration: {cluster: v1beta2}
  aws_iot_provisioning_template: {cluster: v1beta2}
  aws_iot_thing_group: {cluster: v1beta2}
  aws_iot_thing_type: {cluster: v1beta2}
  aws_iot_topic_rule: {cluster: v1beta2}
  aws_iot_topic_rule_destination: {cluster: v1beta2}

externalNames:
  aws_iot_authorizer: {argument: name}
  aws_iot_domain_configuration: {argument: name}
  aws_iot_policy: {argument: name}
  aws_iot_provisioning_template: {argument: name}
  aws_iot_thing: {argument: name}
  aws_iot_thing_group: {argument: name}
  aws_iot_topic_rule: {argument: name}
  aws_iot_topic_rule_destination:
    id: "arn:{provider.partition}:iot:{provider.region}:{provider.account_id}:ruledestination/vpc/{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_iot_authorizer:
    authorizer_function_arn: aws_lambda_function.arn
  aws_iot_domain_configuration:
    server_certificate_arns: aws_acm_certificate.arn
  aws_iot_policy_attachment:
    policy: aws_iot_policy
    target: aws_iot_certificate.arn
  aws_iot_provisioning_template:
    provisioning_role_arn: aws_iam_role.arn
  aws_iot_thing_group:
    parent_group_name: aws_iot_thing_group
  aws_iot_thing_principal_attachment:
    principal: aws_iot_certificate.arn
    thing: aws_iot_thing
  aws_iot_topic_rule:
    error_action.sns.target_arn: aws_sns_topic.arn
    sns.target_arn: aws_sns_topic.arn
  aws_iot_topic_rule_destination:
    vpc_configuration.security_groups:
      to: aws_security_group
      ref: securityGroupRefs
      selector: securityGroupSelector
    vpc_configuration.vpc_id: aws_vpc.id
