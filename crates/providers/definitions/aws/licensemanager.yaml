group: licensemanager

kinds:
  aws_licensemanager_*: "*"

references:
  aws_licensemanager_association:
    license_configuration_arn: aws_licensemanager_license_configuration.arn
    resource_arn: aws_instance.arn
