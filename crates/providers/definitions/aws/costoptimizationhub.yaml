group: costoptimizationhub

kinds:
  aws_costoptimizationhub_*: "*"
