group: networkmonitor

kinds:
  aws_networkmonitor_*: "*"

externalNames:
  aws_networkmonitor_monitor: {argument: monitor_name}
  aws_networkmonitor_probe: {id: "{monitor_name},{externalName}"}

references:
  aws_networkmonitor_probe:
    monitor_name: aws_networkmonitor_monitor
    source_arn: aws_subnet.arn
