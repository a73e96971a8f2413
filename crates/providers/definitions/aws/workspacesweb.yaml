group: workspacesweb

kinds:
  aws_workspacesweb_*: "*"

externalNames:
  aws_workspacesweb_browser_settings:
    fromState: "{browser_settings_arn}"
    unverified: true
  aws_workspacesweb_browser_settings_association:
    fromState: "{browser_settings_arn},{portal_arn}"
    unverified: true
  aws_workspacesweb_data_protection_settings:
    fromState: "{data_protection_settings_arn}"
    unverified: true
  aws_workspacesweb_data_protection_settings_association:
    fromState: "{data_protection_settings_arn},{portal_arn}"
    unverified: true
  aws_workspacesweb_identity_provider:
    fromState: "{identity_provider_arn}"
    unverified: true
  aws_workspacesweb_ip_access_settings:
    fromState: "{ip_access_settings_arn}"
    unverified: true
  aws_workspacesweb_ip_access_settings_association:
    fromState: "{ip_access_settings_arn},{portal_arn}"
    unverified: true
  aws_workspacesweb_network_settings:
    fromState: "{network_settings_arn}"
    unverified: true
  aws_workspacesweb_network_settings_association:
    fromState: "{network_settings_arn},{portal_arn}"
    unverified: true
  aws_workspacesweb_portal:
    fromState: "{portal_arn}"
    unverified: true
  aws_workspacesweb_session_logger:
    fromState: "{session_logger_arn}"
    unverified: true
  aws_workspacesweb_session_logger_association:
    fromState: "{portal_arn},{session_logger_arn}"
    unverified: true
  aws_workspacesweb_trust_store:
    fromState: "{trust_store_arn}"
    unverified: true
  aws_workspacesweb_trust_store_association:
    fromState: "{portal_arn},{trust_store_arn}"
    unverified: true
  aws_workspacesweb_user_access_logging_settings:
    fromState: "{user_access_logging_settings_arn}"
    unverified: true
  aws_workspacesweb_user_access_logging_settings_association:
    fromState: "{portal_arn},{user_access_logging_settings_arn}"
    unverified: true
  aws_workspacesweb_user_settings:
    fromState: "{user_settings_arn}"
    unverified: true
  aws_workspacesweb_user_settings_association:
    fromState: "{portal_arn},{user_settings_arn}"
    unverified: true
