group: resourceexplorer2

kinds:
  aws_resourceexplorer2_*: "*"
