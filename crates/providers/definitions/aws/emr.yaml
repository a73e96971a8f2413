group: emr

kinds:
  aws_emr_*: "*"

externalNames:
  aws_emr_security_configuration: {argument: name}
