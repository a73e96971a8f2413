group: synthetics

kinds:
  aws_synthetics_*: "*"

fields:
  aws_synthetics_canary:
    localAccess: [zip_file]

lifecycle:
  aws_synthetics_canary:
    deletionArguments: [delete_lambda]
