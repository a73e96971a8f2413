group: autoscaling

kinds:
  aws_autoscaling_*: "*"
  aws_autoscaling_group: AutoscalingGroup
  aws_launch_configuration: LaunchConfiguration

versions:
  aws_autoscaling_attachment: {cluster: v1beta2}
  aws_autoscaling_group: {cluster: v1beta3}
  aws_autoscaling_group_tag: {cluster: v1beta2}
  aws_autoscaling_policy: {cluster: v1beta2}
  aws_launch_configuration: {cluster: v1beta2}

externalNames:
  aws_autoscaling_group: {argument: name}
  aws_autoscaling_lifecycle_hook:
    argument: name
    id: "{autoscaling_group_name}/{externalName}"
  aws_autoscaling_policy:
    argument: name
    id: "{autoscaling_group_name}/{externalName}"
  aws_autoscaling_schedule:
    argument: scheduled_action_name
    id: "{autoscaling_group_name}/{externalName}"
  aws_launch_configuration: {argument: name}

references:
  aws_autoscaling_attachment:
    autoscaling_group_name: aws_autoscaling_group
    elb: aws_elb.id
    lb_target_group_arn: aws_lb_target_group.arn
  aws_autoscaling_group:
    launch_configuration: aws_launch_configuration
    launch_template.id: aws_launch_template.id
    mixed_instances_policy.launch_template.launch_template_specification.launch_template_id: aws_launch_template.id
    mixed_instances_policy.launch_template.override.launch_template_specification.launch_template_id: aws_launch_template.id
    placement_group: aws_placement_group.id
    service_linked_role_arn: aws_iam_role.arn
    vpc_zone_identifier: aws_subnet
  aws_autoscaling_group_tag:
    autoscaling_group_name: aws_autoscaling_group
  aws_autoscaling_lifecycle_hook:
    autoscaling_group_name: aws_autoscaling_group
  aws_autoscaling_notification:
    group_names: aws_autoscaling_group
    topic_arn: aws_sns_topic.arn
  aws_autoscaling_policy:
    autoscaling_group_name: aws_autoscaling_group
  aws_autoscaling_schedule:
    autoscaling_group_name: aws_autoscaling_group

fields:
  aws_autoscaling_group:
    omit: [load_balancers, target_group_arns]

lifecycle:
  aws_autoscaling_group:
    deletionArguments: [force_delete_warm_pool]
