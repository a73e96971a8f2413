group: accessanalyzer

kinds:
  aws_accessanalyzer_*: "*"

versions:
  aws_accessanalyzer_analyzer: {cluster: v1beta2}

externalNames:
  aws_accessanalyzer_analyzer: {argument: analyzer_name}
  aws_accessanalyzer_archive_rule:
    argument: rule_name
    id: "{analyzer_name}/{externalName}"
