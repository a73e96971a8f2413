group: resiliencehub

kinds:
  aws_resiliencehub_*: "*"

externalNames:
  aws_resiliencehub_resiliency_policy:
    fromState: "{arn}"
    unverified: true
