group: chimesdkmediapipelines

kinds:
  aws_chimesdkmediapipelines_*: "*"
