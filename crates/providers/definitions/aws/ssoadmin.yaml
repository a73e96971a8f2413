group: ssoadmin

kinds:
  aws_ssoadmin_*: "*"

versions:
  aws_ssoadmin_customer_managed_policy_attachment: {cluster: v1beta2}
  aws_ssoadmin_permissions_boundary_attachment: {cluster: v1beta2}

externalNames:
  aws_ssoadmin_account_assignment:
    id: "{principal_id},{principal_type},{target_id},{target_type},{permission_set_arn},{instance_arn}"
  aws_ssoadmin_customer_managed_policy_attachment:
    id: "{customer_managed_policy_reference.0.name},{customer_managed_policy_reference.0.path|'/'},{permission_set_arn},{instance_arn}"
  aws_ssoadmin_customer_managed_policy_attachments_exclusive:
    fromState: "{instance_arn},{permission_set_arn}"
    unverified: true
  aws_ssoadmin_instance_access_control_attributes: {id: "{instance_arn}"}
  aws_ssoadmin_managed_policy_attachment:
    id: "{managed_policy_arn},{permission_set_arn},{instance_arn}"
  aws_ssoadmin_managed_policy_attachments_exclusive:
    fromState: "{instance_arn},{permission_set_arn}"
    unverified: true
  aws_ssoadmin_permission_set_inline_policy: {id: "{permission_set_arn},{instance_arn}"}
  aws_ssoadmin_permissions_boundary_attachment: {unverified: true}

references:
  aws_ssoadmin_account_assignment:
    permission_set_arn: aws_ssoadmin_permission_set.arn
    principal_id:
      to: aws_identitystore_group
      ref: principalIdFromGroupRef
      selector: principalIdFromGroupSelector
  aws_ssoadmin_customer_managed_policy_attachment:
    customer_managed_policy_reference.name:
      to: aws_iam_policy
      ref: policyNameRef
      selector: policyNameSelector
    permission_set_arn: aws_ssoadmin_permission_set.arn
  aws_ssoadmin_managed_policy_attachment:
    permission_set_arn: aws_ssoadmin_permission_set.arn
  aws_ssoadmin_permission_set_inline_policy:
    permission_set_arn: aws_ssoadmin_permission_set.arn
  aws_ssoadmin_permissions_boundary_attachment:
    permission_set_arn: aws_ssoadmin_permission_set.arn
    permissions_boundary.customer_managed_policy_reference.name: aws_iam_policy
