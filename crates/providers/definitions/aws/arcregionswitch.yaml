group: arcregionswitch

kinds:
  aws_arcregionswitch_*: "*"

externalNames:
  aws_arcregionswitch_plan:
    fromState: "{arn}"
    unverified: true
