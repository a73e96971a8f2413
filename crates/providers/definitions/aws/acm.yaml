group: acm

kinds:
  aws_acm_*: "*"

versions:
  aws_acm_certificate: {cluster: v1beta2}

references:
  aws_acm_certificate:
    certificate_authority_arn: aws_acmpca_certificate_authority
  aws_acm_certificate_validation:
    certificate_arn: aws_acm_certificate
