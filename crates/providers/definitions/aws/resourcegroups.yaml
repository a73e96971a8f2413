group: resourcegroups

kinds:
  aws_resourcegroups_*: "*"

versions:
  aws_resourcegroups_group: {cluster: v1beta2}

externalNames:
  aws_resourcegroups_group: {argument: name}
