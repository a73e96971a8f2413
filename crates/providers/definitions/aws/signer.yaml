group: signer

kinds:
  aws_signer_*: "*"

versions:
  aws_signer_signing_job: {cluster: v1beta2}
  aws_signer_signing_profile: {cluster: v1beta2}

externalNames:
  aws_signer_signing_profile: {argument: name}
  aws_signer_signing_profile_permission: {id: "{profile_name}/{statement_id}"}

references:
  aws_signer_signing_job:
    profile_name: aws_signer_signing_profile
  aws_signer_signing_profile_permission:
    profile_name: aws_signer_signing_profile
    profile_version: aws_signer_signing_profile.version
