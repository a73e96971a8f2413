group: rum

kinds:
  aws_rum_*: "*"

versions:
  aws_rum_app_monitor: {cluster: v1beta2}

externalNames:
  aws_rum_app_monitor: {argument: name}

references:
  aws_rum_metrics_destination:
    app_monitor_name: aws_rum_app_monitor
