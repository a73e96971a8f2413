group: notificationscontacts

kinds:
  aws_notificationscontacts_*: "*"

externalNames:
  aws_notificationscontacts_email_contact:
    fromState: "{arn}"
    unverified: true
