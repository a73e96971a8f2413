group: quicksight

kinds:
  aws_quicksight_*: "*"

externalNames:
  aws_quicksight_account_settings:
    fromState: "{region}"
    unverified: true
  aws_quicksight_custom_permissions:
    fromState: "{arn}"
    unverified: true
  aws_quicksight_ip_restriction:
    fromState: "{region}"
    unverified: true
  aws_quicksight_key_registration:
    fromState: "{region}"
    unverified: true
  aws_quicksight_role_custom_permission:
    fromState: "{aws_account_id},{namespace},{role}"
    unverified: true
  aws_quicksight_role_membership:
    fromState: "{aws_account_id},{namespace},{role},{member_name}"
    unverified: true
  aws_quicksight_user_custom_permission:
    fromState: "{aws_account_id},{namespace},{user_name}"
    unverified: true
