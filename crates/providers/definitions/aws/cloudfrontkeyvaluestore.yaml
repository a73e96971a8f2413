group: cloudfrontkeyvaluestore

kinds:
  aws_cloudfrontkeyvaluestore_*: "*"

externalNames:
  aws_cloudfrontkeyvaluestore_keys_exclusive:
    fromState: "{key_value_store_arn}"
    unverified: true
