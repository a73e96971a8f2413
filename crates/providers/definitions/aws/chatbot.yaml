group: chatbot

kinds:
  aws_chatbot_*: "*"

externalNames:
  aws_chatbot_slack_channel_configuration:
    fromState: "{configuration_name},{iam_role_arn},{slack_channel_id},{slack_team_id}"
    unverified: true
  aws_chatbot_teams_channel_configuration:
    fromState: "{channel_id},{configuration_name},{iam_role_arn},{team_id},{tenant_id}"
    unverified: true
