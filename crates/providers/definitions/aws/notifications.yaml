group: notifications

kinds:
  aws_notifications_*: "*"

externalNames:
  aws_notifications_channel_association:
    fromState: "{arn},{notification_configuration_arn}"
    unverified: true
  aws_notifications_event_rule:
    fromState: "{arn}"
    unverified: true
  aws_notifications_managed_notification_account_contact_association:
    fromState: "{contact_identifier},{managed_notification_configuration_arn}"
    unverified: true
  aws_notifications_managed_notification_additional_channel_association:
    fromState: "{channel_arn},{managed_notification_arn}"
    unverified: true
  aws_notifications_notification_configuration:
    fromState: "{arn}"
    unverified: true
  aws_notifications_notification_hub:
    fromState: "{notification_hub_region}"
    unverified: true
  aws_notifications_organizational_unit_association:
    fromState: "{notification_configuration_arn},{organizational_unit_id}"
    unverified: true
  aws_notifications_organizations_access:
    fromState: "{provider.account_id}"
    unverified: true
