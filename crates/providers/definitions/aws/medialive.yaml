group: medialive

kinds:
  aws_medialive_*: "*"

plurals:
  aws_medialive_multiplex: multiplices

versions:
  aws_medialive_channel: {cluster: v1beta2}
  aws_medialive_input: {cluster: v1beta2}
  aws_medialive_multiplex: {cluster: v1beta2}

references:
  aws_medialive_channel:
    input_attachments.input_id: aws_medialive_input.id
  aws_medialive_input:
    input_security_groups: aws_medialive_input_security_group.id
