group: computeoptimizer

kinds:
  aws_computeoptimizer_*: "*"
