# Groups, kinds, versions, references and external names follow the API of provider-upjet-aws,
# by the Crossplane Authors (Apache-2.0).
format: 1

provider:
  name: aws
  plugin: hashicorp/aws@6.46.0
  typePrefix: aws_
  domain: aws.upbound.io
  version: v1beta1
  configFormat: aws
  groupByFirstWord: true
  acronyms:
    [ACL, AMI, API, BGP, CloudFormation, DB, DHCP, DKIM, DNS, DNSSEC, EBS, EC2, EIP, ELB,
     GraphQL, HSM, HTTP, IP, IPSet, IPv4, IPv6, KMS, LB, NAT, OpenID, RedshiftServerless, SAML,
     SMS, SQL, SSH, SSL, UI, URL, VPC, VPN, XSS]

# Only names that can mean nothing else.
references:
  "*":
    "**.certificate_authority_arn": aws_acmpca_certificate_authority.arn
    "**.execution_role_arn": aws_iam_role.arn
    "**.iam_role_arn": aws_iam_role.arn
    "**.kms_key_arn": aws_kms_key.arn
    "**.kms_key_id": aws_kms_key.arn
    "**.network_interface_id": aws_network_interface
    "**.role_arn": aws_iam_role.arn
    "**.security_group_id": aws_security_group
    "**.security_group_ids": {to: aws_security_group, ref: securityGroupIdRefs, selector: securityGroupIdSelector}
    "**.service_role_arn": aws_iam_role.arn
    "**.sns_topic_arn": aws_sns_topic.arn
    "**.subnet_id": aws_subnet
    "**.subnet_ids": {to: aws_subnet, ref: subnetIdRefs, selector: subnetIdSelector}
    "**.transit_gateway_id": aws_ec2_transit_gateway
    "**.user_pool_id": aws_cognito_user_pool
    "**.vpc_id": aws_vpc
    "**.vpc_security_group_ids": {to: aws_security_group, ref: vpcSecurityGroupIdRefs, selector: vpcSecurityGroupIdSelector}
    rest_api_id: aws_api_gateway_rest_api.id
  aws_s3_*:
    bucket: aws_s3_bucket

fields:
  "*":
    omit: [tags_all]
    # Credentials that the plugin does not mark as sensitive.
    hide:
      - "**.activation_code"
      - "**.activation_key"
      - "**.bgp_auth_key"
      - "**.grafana_token"
      - "**.key_store_password"
      - "**.raw_secret_access_key"
      - "**.secret_access_key"
      - "**.trust_password"
  aws_appflow_connector_profile:
    hide:
      - "**.api_key"
      - "**.api_secret_key"
      - "**.api_token"
      - "**.application_key"
      - "**.auth_code"
      - "**.client_secret"
      - "**.jwt_token"
      - "**.refresh_token"
  aws_datasync_location_azure_blob:
    hide: [sas_configuration.token]
  aws_lightsail_key_pair:
    hide: [private_key]
  aws_media_package_channel:
    hide: [hls_ingest.ingest_endpoints.password]
  aws_medialive_channel:
    hide: ["**.hls_akamai_settings.token", "**.static_key_value"]

lifecycle:
  "*":
    region: {argument: region, importSeparator: "@"}
    tags: tags
    deletionArguments:
      - delete_all_policy_resources
      - delete_associated_resources
      - delete_automated_backups
      - delete_data_in_filesystem
      - delete_directory
      - delete_options
      - delete_volume_options
      - deletion_window_in_days
      - final_backup_tags
      - final_snapshot_identifier
      - final_snapshot_name
      - force_detach
      - force_detach_policies
      - permanent_deletion_time_in_days
      - preserve
      - recovery_window_in_days
      - retain_on_delete
      - retain_physical_resources
      - retain_stack
      - retain_stacks
      - revoke_rules_on_delete
      - skip_final_backup
      - skip_final_snapshot
