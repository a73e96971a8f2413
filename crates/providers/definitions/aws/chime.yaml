group: chime

kinds:
  aws_chime_*: "*"

versions:
  aws_chime_voice_connector_streaming: {cluster: v1beta2}

externalNames:
  aws_chime_voice_connector: {argument: name}
  aws_chime_voice_connector_group: {argument: name}

references:
  aws_chime_voice_connector_group:
    connector.voice_connector_id: aws_chime_voice_connector.id
  aws_chime_voice_connector_logging:
    voice_connector_id: aws_chime_voice_connector.id
  aws_chime_voice_connector_origination:
    voice_connector_id: aws_chime_voice_connector.id
  aws_chime_voice_connector_streaming:
    voice_connector_id: aws_chime_voice_connector.id
  aws_chime_voice_connector_termination:
    voice_connector_id: aws_chime_voice_connector.id
  aws_chime_voice_connector_termination_credentials:
    voice_connector_id: aws_chime_voice_connector.id
