format: 1

refusedTags:
  keys:
    "(?i)aws:.*": starts with `aws:`, which AWS reserves
    ".{129,}": is longer than 128 characters
  values:
    ".{257,}": is longer than 256 characters

lifecycle:
  aws_iam_role: {tagKeysIgnoreCase: true}
  aws_iam_user: {tagKeysIgnoreCase: true}
  aws_s3_object: {tagLimits: [10]}
  aws_s3_object_copy: {tagLimits: [10]}
