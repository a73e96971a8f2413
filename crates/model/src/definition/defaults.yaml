# Rules that come before those of every definition.
lifecycle:
  "*":
    deletionArguments:
      - deletion_policy
      - force_delete
      - force_destroy
      - skip_delete
      - skip_destroy
