group: datapipeline

kinds:
  aws_datapipeline_*: "*"
