group: grafana

kinds:
  aws_grafana_*: "*"

versions:
  aws_grafana_workspace: {cluster: v1beta2}

references:
  aws_grafana_license_association:
    workspace_id: aws_grafana_workspace.id
  aws_grafana_role_association:
    workspace_id: aws_grafana_workspace
  aws_grafana_workspace:
    kms_key_id: aws_kms_key
  aws_grafana_workspace_api_key:
    workspace_id: aws_grafana_workspace.id
  aws_grafana_workspace_saml_configuration:
    workspace_id: aws_grafana_workspace
