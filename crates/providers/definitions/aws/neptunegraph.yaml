group: neptunegraph

kinds:
  aws_neptunegraph_*: "*"
