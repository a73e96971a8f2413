group: dlm

kinds:
  aws_dlm_lifecycle_policy: LifecyclePolicy

versions:
  aws_dlm_lifecycle_policy: {cluster: v1beta2}

references:
  aws_dlm_lifecycle_policy:
    policy_details.schedule.cross_region_copy_rule.cmk_arn: aws_kms_key.arn
