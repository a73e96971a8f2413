group: arczonalshift

kinds:
  aws_arczonalshift_*: "*"

externalNames:
  aws_arczonalshift_zonal_autoshift_configuration:
    fromState: "{resource_arn}"
    unverified: true
