group: kms

kinds:
  aws_kms_*: "*"

externalNames:
  aws_kms_alias:
    argument: name
    argumentValue: "alias/{externalName}"
    id: "alias/{externalName}"
    wholeIdPrefix: alias/

references:
  aws_kms_alias:
    target_key_id: aws_kms_key
  aws_kms_ciphertext:
    key_id: aws_kms_key
  aws_kms_grant:
    grantee_principal: aws_iam_role.arn
    key_id: aws_kms_key.arn
  aws_kms_replica_external_key:
    primary_key_arn: aws_kms_external_key.arn
  aws_kms_replica_key:
    primary_key_arn: aws_kms_key.arn

lifecycle:
  aws_kms_alias:
    cloudOwned: {name: "alias/aws/*"}
  aws_kms_grant:
    deletionArguments: [retire_on_delete]
