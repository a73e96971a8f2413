group: identitystore

kinds:
  aws_identitystore_*: "*"

versions:
  aws_identitystore_user: {cluster: v1beta2}

externalNames:
  aws_identitystore_group: {id: "{identity_store_id}/{externalName}"}
  aws_identitystore_group_membership: {id: "{identity_store_id}/{externalName}"}
  aws_identitystore_user: {id: "{identity_store_id}/{externalName}"}

references:
  aws_identitystore_group_membership:
    group_id: aws_identitystore_group.group_id
    member_id: aws_identitystore_user.user_id
