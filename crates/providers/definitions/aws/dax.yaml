group: dax

kinds:
  aws_dax_*: "*"

versions:
  aws_dax_cluster: {cluster: v1beta2}

externalNames:
  aws_dax_cluster: {argument: cluster_name}
  aws_dax_parameter_group: {argument: name}
  aws_dax_subnet_group: {argument: name}
