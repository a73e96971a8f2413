group: qbusiness

kinds:
  aws_qbusiness_*: "*"
