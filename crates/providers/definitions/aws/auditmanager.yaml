group: auditmanager

kinds:
  aws_auditmanager_*: "*"
