group: lexmodels

kinds:
  aws_lex_*: "*"

versions:
  aws_lex_bot: {cluster: v1beta2}
  aws_lex_bot_alias: {cluster: v1beta2}
  aws_lex_intent: {cluster: v1beta2}

externalNames:
  aws_lex_bot: {argument: name}
  aws_lex_bot_alias:
    argument: name
    id: "{bot_name}:{externalName}"
  aws_lex_intent: {argument: name}
  aws_lex_slot_type: {argument: name}
