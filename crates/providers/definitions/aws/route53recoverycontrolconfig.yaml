group: route53recoverycontrolconfig

kinds:
  aws_route53recoverycontrolconfig_*: "*"

versions:
  aws_route53recoverycontrolconfig_safety_rule: {cluster: v1beta2}

references:
  aws_route53recoverycontrolconfig_control_panel:
    cluster_arn: aws_route53recoverycontrolconfig_cluster.id
  aws_route53recoverycontrolconfig_routing_control:
    cluster_arn: aws_route53recoverycontrolconfig_cluster.id
    control_panel_arn: aws_route53recoverycontrolconfig_control_panel.id
  aws_route53recoverycontrolconfig_safety_rule:
    asserted_controls: aws_route53recoverycontrolconfig_routing_control.id
    control_panel_arn: aws_route53recoverycontrolconfig_control_panel.id
    gating_controls: aws_route53recoverycontrolconfig_routing_control.arn
    target_controls: aws_route53recoverycontrolconfig_routing_control.arn
