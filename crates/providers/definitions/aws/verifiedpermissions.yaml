group: verifiedpermissions

kinds:
  aws_verifiedpermissions_*: "*"
