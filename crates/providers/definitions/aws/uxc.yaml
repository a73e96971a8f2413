group: uxc

kinds:
  aws_uxc_*: "*"

externalNames:
  aws_uxc_account_customizations:
    fromState: "{provider.account_id}"
    unverified: true
