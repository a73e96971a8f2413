group: guardduty

kinds:
  aws_guardduty_*: "*"

versions:
  aws_guardduty_detector: {cluster: v1beta2}
  aws_guardduty_filter: {cluster: v1beta2}

externalNames:
  aws_guardduty_filter:
    argument: name
    id: "{detector_id}:{externalName}"
  aws_guardduty_member_detector_feature:
    fromState: "{account_id},{detector_id},{name}"
    unverified: true

references:
  aws_guardduty_filter:
    detector_id: aws_guardduty_detector.id
  aws_guardduty_malware_protection_plan:
    protected_resource.s3_bucket.bucket_name: aws_s3_bucket.id
    role: aws_iam_role.arn
  aws_guardduty_member:
    account_id: aws_guardduty_detector.account_id
    detector_id: aws_guardduty_detector.id

fields:
  aws_guardduty_malware_protection_plan:
    asObject: [actions, protected_resource, protected_resource.s3_bucket]
