group: botservice

kinds:
  azurerm_bot_*: Bot*

externalNames:
  azurerm_bot_channel_alexa:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{bot_name}/channels/AlexaChannel"
  azurerm_bot_channel_directline:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{bot_name}/channels/DirectlineChannel"
  azurerm_bot_channel_line:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{bot_name}/channels/LineChannel"
  azurerm_bot_channel_ms_teams:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{bot_name}/channels/MsTeamsChannel"
  azurerm_bot_channel_slack:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{bot_name}/channels/SlackChannel"
  azurerm_bot_channel_sms:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{bot_name}/channels/SmsChannel"
  azurerm_bot_channel_web_chat:
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{bot_name}/channels/WebChatChannel"
  azurerm_bot_connection:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{bot_name}/connections/{externalName}"
  azurerm_bot_web_app:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.BotService/botServices/{externalName}"

references:
  azurerm_bot_channel_alexa:
    bot_name: azurerm_bot_channels_registration.name
  azurerm_bot_channel_directline:
    bot_name: azurerm_bot_channels_registration.name
  azurerm_bot_channel_line:
    bot_name: azurerm_bot_channels_registration.name
  azurerm_bot_channel_ms_teams:
    bot_name: azurerm_bot_channels_registration.name
  azurerm_bot_channel_slack:
    bot_name: azurerm_bot_channels_registration.name
  azurerm_bot_channel_sms:
    bot_name: azurerm_bot_channels_registration.name
  azurerm_bot_channel_web_chat:
    bot_name: azurerm_bot_channels_registration.name
  azurerm_bot_connection:
    bot_name: azurerm_bot_channels_registration.name
