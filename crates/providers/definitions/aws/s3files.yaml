group: s3files

kinds:
  aws_s3files_*: "*"

externalNames:
  aws_s3files_file_system_policy:
    fromState: "{file_system_id}"
    unverified: true
  aws_s3files_synchronization_configuration:
    fromState: "{file_system_id}"
    unverified: true
