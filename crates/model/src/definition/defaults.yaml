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
  # As Go's HTTP client and servers word them. A connection that was never made is none of these.
  uncertainty:
    - "read tcp "
    - "write tcp "
    - ": EOF"
    - unexpected EOF
    - context deadline exceeded
    - context canceled
    - Client.Timeout exceeded
    - timeout awaiting response headers
    - client connection lost
    - "stream error: "
    - Internal Server Error
    - Bad Gateway
    - Service Unavailable
    - Gateway Time

import:
  tagFields: [tags, labels]
  nameFields: [name]
  reviewFields: [environment]
