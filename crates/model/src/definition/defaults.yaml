# Rules that come before those of every definition.
lifecycle:
  "*":
    deletionArguments:
      - deletion_policy
      - force_delete
      - force_destroy
      - skip_delete
      - skip_destroy

errors:
  throttling: [throttl, rate exceeded, rate limit, ratelimit, too many requests, toomanyrequests]

import:
  tagFields: [tags, labels]
  nameFields: [name]
  reviewFields: [environment]
