group: controltower

kinds:
  aws_controltower_*: "*"

externalNames:
  aws_controltower_baseline:
    fromState: "{arn}"
    unverified: true
