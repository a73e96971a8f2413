group: iam

kinds:
  aws_iam_*: "*"

externalNames:
  aws_iam_account_alias: {argument: account_alias}
  aws_iam_group: {argument: name}
  aws_iam_group_policies_exclusive:
    fromState: "{group_name}"
    unverified: true
  aws_iam_group_policy_attachment: {importId: "{group}/{policy_arn}"}
  aws_iam_group_policy_attachments_exclusive:
    fromState: "{group_name}"
    unverified: true
  aws_iam_instance_profile: {argument: name}
  aws_iam_outbound_web_identity_federation:
    fromState: "{provider.account_id}"
    unverified: true
  aws_iam_policy:
    argument: name
    id: "arn:{provider.partition}:iam::{provider.account_id}:policy{path|'/'}{externalName}"
    wholeIdPrefix: "arn:"
  aws_iam_role: {argument: name}
  aws_iam_role_policies_exclusive:
    fromState: "{role_name}"
    unverified: true
  aws_iam_role_policy:
    argument: name
    id: "{role}:{externalName}"
  aws_iam_role_policy_attachment: {importId: "{role}/{policy_arn}"}
  aws_iam_role_policy_attachments_exclusive:
    fromState: "{role_name}"
    unverified: true
  aws_iam_saml_provider:
    argument: name
    id: "arn:{provider.partition}:iam::{provider.account_id}:saml-provider/{externalName}"
    wholeIdPrefix: "arn:"
  aws_iam_server_certificate: {argument: name}
  aws_iam_user: {argument: name}
  aws_iam_user_policies_exclusive:
    fromState: "{user_name}"
    unverified: true
  aws_iam_user_policy_attachment: {importId: "{user}/{policy_arn}"}
  aws_iam_user_policy_attachments_exclusive:
    fromState: "{user_name}"
    unverified: true

references:
  aws_iam_access_key:
    user: aws_iam_user
  aws_iam_group_membership:
    group: aws_iam_group
    users: {to: aws_iam_user, ref: userRefs, selector: userSelector}
  aws_iam_group_policy_attachment:
    group: aws_iam_group
    policy_arn: aws_iam_policy.arn
  aws_iam_instance_profile:
    role: aws_iam_role
  aws_iam_role:
    managed_policy_arns: aws_iam_policy.arn
  aws_iam_role_policy:
    role: aws_iam_role.id
  aws_iam_role_policy_attachment:
    policy_arn: aws_iam_policy.arn
    role: aws_iam_role
  aws_iam_service_specific_credential:
    user_name: aws_iam_user
  aws_iam_user_group_membership:
    groups: {to: aws_iam_group, ref: groupRefs, selector: groupSelector}
    user: aws_iam_user
  aws_iam_user_login_profile:
    user: aws_iam_user
  aws_iam_user_policy_attachment:
    policy_arn: aws_iam_policy.arn
    user: aws_iam_user
  aws_iam_user_ssh_key:
    username: aws_iam_user

connection:
  aws_iam_access_key:
    username: "{id}"
    password: "{secret}"

lifecycle:
  aws_iam_role:
    cloudOwned: {path: "/aws-service-role/*"}
