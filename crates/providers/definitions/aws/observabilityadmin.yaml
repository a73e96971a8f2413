group: observabilityadmin

kinds:
  aws_observabilityadmin_*: "*"

externalNames:
  aws_observabilityadmin_centralization_rule_for_organization:
    fromState: "{rule_name}"
    unverified: true
  aws_observabilityadmin_telemetry_pipeline:
    fromState: "{arn}"
    unverified: true
  aws_observabilityadmin_telemetry_rule:
    fromState: "{rule_arn}"
    unverified: true
  aws_observabilityadmin_telemetry_rule_for_organization:
    fromState: "{rule_name}"
    unverified: true
