group: chatbot

kinds:
  aws_chatbot_*: "*"

externalNames:
  aws_chatbot_slack_channel_configuration:
    fromState: "{chat_configuration_arn}"
    unverified: true
  aws_chatbot_teams_channel_configuration:
    fromState: "{team_id}"
    unverified: true
