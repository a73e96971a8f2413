group: voiceservices

kinds:
  azurerm_voice_services_*: "*"
