group: chimesdkvoice

kinds:
  aws_chimesdkvoice_*: "*"
