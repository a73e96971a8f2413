group: codestarconnections

kinds:
  aws_codestarconnections_*: "*"

versions:
  aws_codestarconnections_host: {cluster: v1beta2}
