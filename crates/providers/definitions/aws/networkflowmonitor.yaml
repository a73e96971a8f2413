group: networkflowmonitor

kinds:
  aws_networkflowmonitor_*: "*"

externalNames:
  aws_networkflowmonitor_monitor:
    fromState: "{monitor_arn}"
    unverified: true
  aws_networkflowmonitor_scope:
    fromState: "{scope_id}"
    unverified: true
