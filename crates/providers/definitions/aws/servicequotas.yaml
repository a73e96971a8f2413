group: servicequotas

kinds:
  aws_servicequotas_*: "*"
