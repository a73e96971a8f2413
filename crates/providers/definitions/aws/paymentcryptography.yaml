group: paymentcryptography

kinds:
  aws_paymentcryptography_*: "*"
