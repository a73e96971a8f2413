group: internetmonitor

kinds:
  aws_internetmonitor_*: "*"
