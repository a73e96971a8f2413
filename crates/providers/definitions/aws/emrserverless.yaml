group: emrserverless

kinds:
  aws_emrserverless_application: Application

versions:
  aws_emrserverless_application: {cluster: v1beta2}
