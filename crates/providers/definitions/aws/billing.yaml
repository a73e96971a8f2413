group: billing

kinds:
  aws_billing_*: "*"

externalNames:
  aws_billing_view:
    fromState: "{arn}"
    unverified: true
