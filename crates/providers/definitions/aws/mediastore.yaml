group: mediastore

kinds:
  aws_media_store_*: "*"

externalNames:
  aws_media_store_container: {argument: name}

references:
  aws_media_store_container_policy:
    container_name: aws_media_store_container
