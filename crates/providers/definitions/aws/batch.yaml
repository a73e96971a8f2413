group: batch

kinds:
  aws_batch_*: "*"

versions:
  aws_batch_job_definition: {cluster: v1beta2}
  aws_batch_scheduling_policy: {cluster: v1beta2}

externalNames:
  aws_batch_compute_environment: {argument: name}
  aws_batch_job_queue:
    argument: name
    id: "arn:{provider.partition}:batch:{provider.region}:{provider.account_id}:job-queue/{externalName}"
    wholeIdPrefix: "arn:"
  aws_batch_scheduling_policy:
    argument: name
    id: "arn:{provider.partition}:batch:{provider.region}:{provider.account_id}:scheduling-policy/{externalName}"
    wholeIdPrefix: "arn:"

references:
  aws_batch_compute_environment:
    compute_resources.instance_role: aws_iam_instance_profile.arn
    compute_resources.placement_group: aws_placement_group
    compute_resources.security_group_ids: aws_security_group
    compute_resources.subnets: aws_subnet
    service_role: aws_iam_role.arn
  aws_batch_job_queue:
    compute_environment_order.compute_environment: aws_batch_compute_environment.arn
    scheduling_policy_arn: aws_batch_scheduling_policy.arn
