group: acmpca

kinds:
  aws_acmpca_*: "*"

versions:
  aws_acmpca_certificate: {cluster: v1beta2}
  aws_acmpca_certificate_authority: {cluster: v1beta2}

references:
  aws_acmpca_certificate:
    certificate_authority_arn: aws_acmpca_certificate_authority
  aws_acmpca_certificate_authority_certificate:
    certificate_authority_arn: aws_acmpca_certificate_authority
  aws_acmpca_policy:
    resource_arn: aws_acmpca_certificate_authority.arn

fields:
  aws_acmpca_certificate:
    secret: [certificate_signing_request]
  aws_acmpca_certificate_authority_certificate:
    secret: [certificate_chain, certificate]

connection:
  aws_acmpca_certificate:
    certificate: "{certificate}"
    certificate_chain: "{certificate_chain}"
  aws_acmpca_certificate_authority:
    certificate: "{certificate}"
    certificate_chain: "{certificate_chain}"
    certificate_signing_request: "{certificate_signing_request}"
