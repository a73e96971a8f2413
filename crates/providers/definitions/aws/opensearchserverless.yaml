group: opensearchserverless

kinds:
  aws_opensearchserverless_*: "*"

externalNames:
  aws_opensearchserverless_access_policy: {argument: name}
  aws_opensearchserverless_lifecycle_policy: {argument: name}
  aws_opensearchserverless_security_config:
    argument: name
    id: "{type}/{provider.account_id}/{externalName}"
  aws_opensearchserverless_security_policy: {argument: name}

references:
  aws_opensearchserverless_collection:
    collection_group_name: aws_opensearchserverless_collection_group.name

fields:
  aws_opensearchserverless_collection:
    asObject: [encryption_config]
  aws_opensearchserverless_collection_group:
    asObject: [capacity_limits]
  aws_opensearchserverless_security_config:
    asObject: [saml_options]
