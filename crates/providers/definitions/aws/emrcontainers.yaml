group: emrcontainers

kinds:
  aws_emrcontainers_*: "*"

references:
  aws_emrcontainers_virtual_cluster:
    container_provider.id: aws_eks_cluster
