group: autoscalingplans

kinds:
  aws_autoscalingplans_scaling_plan: ScalingPlan

versions:
  aws_autoscalingplans_scaling_plan: {cluster: v1beta2}
