group: appstream

kinds:
  aws_appstream_*: "*"

plurals:
  aws_appstream_fleet: fleet

versions:
  aws_appstream_directory_config: {cluster: v1beta2}
  aws_appstream_fleet: {cluster: v1beta2}
  aws_appstream_image_builder: {cluster: v1beta2}
  aws_appstream_stack: {cluster: v1beta2}

externalNames:
  aws_appstream_fleet_stack_association: {id: "{fleet_name}/{stack_name}"}
  aws_appstream_image_builder: {argument: name}
  aws_appstream_user:
    argument: user_name
    id: "{externalName}/{authentication_type}"
  aws_appstream_user_stack_association: {id: "{user_name}/{authentication_type}/{stack_name}"}

references:
  aws_appstream_fleet_stack_association:
    fleet_name: aws_appstream_fleet.name
    stack_name: aws_appstream_stack.name
  aws_appstream_user_stack_association:
    authentication_type: aws_appstream_user.authentication_type
    stack_name: aws_appstream_stack.name
    user_name: aws_appstream_user

fields:
  aws_appstream_image_builder:
    omit: [image_name]
