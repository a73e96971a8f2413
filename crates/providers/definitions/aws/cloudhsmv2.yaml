group: cloudhsmv2

kinds:
  aws_cloudhsm_v2_*: "*"
