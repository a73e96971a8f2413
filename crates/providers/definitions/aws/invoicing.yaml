group: invoicing

kinds:
  aws_invoicing_*: "*"

externalNames:
  aws_invoicing_invoice_unit:
    fromState: "{arn}"
    unverified: true
