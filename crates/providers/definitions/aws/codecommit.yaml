group: codecommit

kinds:
  aws_codecommit_*: "*"

externalNames:
  aws_codecommit_approval_rule_template: {argument: name}
  aws_codecommit_approval_rule_template_association:
    id: "{approval_rule_template_name},{repository_name}"
  aws_codecommit_repository: {argument: repository_name}

references:
  aws_codecommit_approval_rule_template_association:
    approval_rule_template_name: aws_codecommit_approval_rule_template
    repository_name: aws_codecommit_repository
  aws_codecommit_repository:
    kms_key_id: aws_kms_key
  aws_codecommit_trigger:
    repository_name: aws_codecommit_repository
    trigger.destination_arn: aws_sns_topic.arn
