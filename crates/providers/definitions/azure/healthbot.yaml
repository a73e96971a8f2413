group: healthbot

kinds:
  azurerm_healthbot: HealthBot

externalNames:
  azurerm_healthbot:
    argument: name
    id: "/subscriptions/{provider.subscription_id}/resourceGroups/{resource_group_name}/providers/Microsoft.HealthBot/healthBots/{externalName}"
