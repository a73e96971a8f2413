group: inspector2

kinds:
  aws_inspector2_*: "*"

externalNames:
  aws_inspector2_filter:
    fromState: "{arn}"
    unverified: true
