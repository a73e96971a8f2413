group: ecrpublic

kinds:
  aws_ecrpublic_*: "*"

versions:
  aws_ecrpublic_repository: {cluster: v1beta2}

externalNames:
  aws_ecrpublic_repository: {argument: repository_name}

references:
  aws_ecrpublic_repository_policy:
    repository_name: aws_ecrpublic_repository
