# What jetbridge knows of the large clouds, whatever the definition. It holds for every plugin, since
# a cloud's errors and IDs also reach plugins that are built on its SDK or that refer to its objects.
format: 1

# As the clouds' SDKs and plugins word them.
errors:
  throttling: [RequestLimitExceeded, SlowDown, "StatusCode: 429"]
  rejection: ["StatusCode: 4", already exists]
  acceptance:
    [waiting for, "unexpected state '", ^polling after, ^Describe, "^reading ", "^updating ", "^modifying ", "^setting ", "^tagging "]
  uncertainty:
    ["StatusCode: 5", "StatusCode: 2", StatusCode=5, unexpected status 5, HTTP response was nil, "googleapi: Error 5"]

lifecycle:
  "*":
    # Most AWS objects take 50 tags, and some 10.
    tagLimits: [10, 50]
    factFields: {region: region}

import:
  # AWS's ARNs and Azure's resource IDs.
  wholeIdPrefixes: ["arn:", /subscriptions/]
  # Azure.
  locationFields: [location]
  # AWS.
  regionInId: [":{region}:"]
  regionNames: ["[a-z]+(-[a-z]+)+-[0-9]{1,3}"]
  uniqueFields: [arn]
  tagFields: [tags_all]
  nameFields: [tags.Name]
  reviewFields: [user_data, user_data_base64]
