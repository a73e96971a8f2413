group: elasticbeanstalk

kinds:
  aws_elastic_beanstalk_*: "*"

versions:
  aws_elastic_beanstalk_application: {cluster: v1beta2}

externalNames:
  aws_elastic_beanstalk_application: {argument: name}
  aws_elastic_beanstalk_application_version: {argument: name}
  aws_elastic_beanstalk_configuration_template: {argument: name}

references:
  aws_elastic_beanstalk_application:
    appversion_lifecycle.service_role: aws_iam_role.arn
  aws_elastic_beanstalk_application_version:
    bucket: aws_s3_bucket.id
    key: aws_s3_object.key
  aws_elastic_beanstalk_configuration_template:
    application: aws_elastic_beanstalk_application
