format: 1

# Letters beyond ASCII are left for Google to judge.
refusedTags:
  keys:
    '[\x00-`{-\x7f].*': does not start with a lower-case letter
    '.*[\x00-,./:-^`{-\x7f].*': holds more than lower-case letters, digits, `_` and `-`
    ".{64,}": is longer than 63 characters
  values:
    '.*[\x00-,./:-^`{-\x7f].*': holds more than lower-case letters, digits, `_` and `-`
    ".{64,}": is longer than 63 characters

lifecycle:
  "*": {tagField: labels, tagLimits: [64]}
  google_monitoring_*: {tagField: user_labels}
  google_cloud_run_domain_mapping: {tagField: metadata.labels}
  google_cloud_run_service: {tagField: metadata.labels}
  google_container_cluster: {tagField: resource_labels}
  google_sql_database_instance: {tagField: settings.user_labels}
  # Its labels say what type of group it is.
  google_cloud_identity_group: {tagField: null}
