group: ssmquicksetup

kinds:
  aws_ssmquicksetup_*: "*"

externalNames:
  aws_ssmquicksetup_configuration_manager:
    fromState: "{manager_arn}"
    unverified: true
