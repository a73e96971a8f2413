group: ivs

kinds:
  aws_ivs_*: "*"

versions:
  aws_ivs_recording_configuration: {cluster: v1beta2}
