group: datazone

kinds:
  aws_datazone_*: "*"

externalNames:
  aws_datazone_asset_type:
    fromState: "{domain_identifier},{name}"
    unverified: true
  aws_datazone_environment_blueprint_configuration:
    fromState: "{domain_id},{environment_blueprint_id}"
    unverified: true
  aws_datazone_form_type:
    fromState: "{domain_identifier},{name},{revision}"
    unverified: true
