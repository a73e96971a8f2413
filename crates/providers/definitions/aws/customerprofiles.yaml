group: customerprofiles

kinds:
  aws_customerprofiles_*: "*"
