# Fields that are named like credentials and are none, by reason. The reasons are model-labelled.
# Each glob is matched against TYPE.PATH, and has to fit some field.

aws:
  It is the name in a pair of name and value, or the key of a stored file:
    ["aws_cloudfrontkeyvaluestore_key.key", "aws_dynamodb_tag.key", "aws_ec2_tag.key", "aws_ecs_tag.key",
     "aws_elastic_beanstalk_application_version.key", "aws_lakeformation_lf_tag.key", "aws_organizations_tag.key",
     "aws_s3_bucket_object.key", "aws_s3_object.key", "aws_s3_object_copy.key", "aws_secretsmanager_tag.key",
     "aws_servicecatalog_tag_option.key", "aws_transfer_tag.key", "*.api_key.key", "*.app_config.key",
     "*.asset_source.key", "*.attachments_source.key", "*.attribute.key", "*.body.key",
     "*.ca_certificates_bundle_s3_location.key", "*.condition.key", "*.cost_categories.key", "*.cost_category.key",
     "*.custom_response_body.key", "*.dimension.key", "*.dimensions.key", "*.ec2_tag_filter.key", "*.entry.key",
     "*.error_document.key", "*.expression.key", "*.field.key", "*.global_filter.key", "*.header.key",
     "*.http_header.key", "*.ip_set_references.key", "*.ip_sets.key", "*.json.key", "*.kafka.key",
     "*.label_match_statement.key", "*.lf_tag.key", "*.list_to_map.key", "*.log_type.key",
     "*.manifest_file_location.key", "*.metadata.key", "*.on_premises_instance_tag_filter.key", "*.outputs.key",
     "*.parameter.key", "*.parameters.key", "*.patch_filter.key", "*.port_sets.key", "*.product_fields.key",
     "*.provisioning_parameter.key", "*.provisioning_parameters.key", "*.query_string.key",
     "*.resource_details_other.key", "*.resource_key_value_pair.key", "*.resource_tag.key", "*.resource_tags.key",
     "*.rule_variables.key", "*.run_command_targets.key", "*.s3.key", "*.s3_file_location.key", "*.s3_path.key",
     "*.selection_tag.key", "*.simple_criterion.key", "*.simple_scope_term.key", "*.source_s3_path.key",
     "*.storage_location.key", "*.string_equals.key", "*.string_like.key", "*.string_not_equals.key",
     "*.string_not_like.key", "*.tag.key", "*.tag_filter.key", "*.tag_scope_term.key", "*.tag_values.key",
     "*.tags.key", "*.taint.key", "*.target.key", "*.targets.key", "*.user_defined_fields.key",
     "*.user_defined_values.key"]
  It names a column, a tag, a route, a file or another thing to look up:
    ["*.api_mapping_key", "*.app_boundary_key", "*_object_key", "*.object_key", "*_s3_key", "*.s3_key",
     "*.caching_keys", "*_attribute_key", "*.custom_response_body_key", "*.dimension_key", "*.entity_id_key",
     "*.field_keys", "*.file_key", "*.hash_key", "*.hash_key_value", "*.range_key", "*.range_key_value",
     "*_response_key", "*.map_block_key", "*.non_filterable_metadata_keys", "*.parameter_key", "*.partition_key",
     "*.project_key", "*.query_string_cache_keys", "*.rate_key", "*.request_parameter_key", "*.resource_tag_key",
     "*.roles_key", "*.route_key", "*.subject_key", "*.tag_key", "*.terraform_key", "*.unique_keys", "*.value_key",
     "*.with_keys", "*.asset_source.keys", "*.partition_index.keys"]
  It names a key or a secret that is kept elsewhere:
    ["*.authorizer_credentials", "*.customer_managed_key", "*.default_encryption_key",
     "*.domain_join_service_account_secret", "*.ec2_ssh_key", "*.kms_encryption_key", "*.kms_key",
     "*.volume_encryption_key", "*.runtime_environment_secrets", "*.certificate.file.private_key",
     "*.registry_credential.credential", "aws_api_gateway_integration.credentials",
     "aws_kendra_data_source.*.credentials", "aws_code{artifact,build}_*.encryption_key"]
  It is public, or the public half of a pair:
    ["*public_key", "*public_keys", "*.pgp_key", "*.trusted_host_keys", "*.dkim_tokens",
     "*.dkim_signing_attributes.tokens", "*.verification_token", "aws_datasync_location_object_storage.access_key"]
  It is encrypted with a key that is not in the status:
    ["*.encrypted_password", "*.encrypted_private_key", "*.encrypted_secret", "*.password_data"]
  It tells requests, versions or callers apart, and grants nothing:
    ["*.client_token", "*.creation_token", "*.event_source_token", "*.grant_creation_tokens", "*.lock_token",
     "*update_token", "*version_token"]
  It is a setting or an address:
    ["*.http_tokens", "*.token_validity_units.*", "*.pinecone_configuration.connection_string",
     "aws_workspaces_connection_alias.connection_string"]

azure:
  It is the name in a pair of name and value, or the key of a stored file:
    ["azurerm_app_configuration_feature.key", "azurerm_app_configuration_key.key", "azurerm_iothub_enrichment.key",
     "*.bool_equals.key", "*.dynamic_routing_enrichment.key", "*.enrichment.key", "*.is_not_null.key",
     "*.is_null_or_undefined.key", "*.number_greater_than.key", "*.number_greater_than_or_equals.key",
     "*.number_in.key", "*.number_in_range.key", "*.number_less_than.key", "*.number_less_than_or_equals.key",
     "*.number_not_in.key", "*.number_not_in_range.key", "*.parameters.key", "*.static_routing_enrichment.key",
     "*.string_begins_with.key", "*.string_contains.key", "*.string_ends_with.key", "*.string_in.key",
     "*.string_not_begins_with.key", "*.string_not_contains.key", "*.string_not_ends_with.key", "*.string_not_in.key"]
  It names a column, a tag, a route, a file or another thing to look up:
    ["*.item_search_key", "*.partition_key", "*.pattern_type_key", "*.row_key", "*.shard_key",
     "azurerm_cosmosdb_mongo_collection.*.keys"]
  It names a key or a secret that is kept elsewhere:
    ["azurerm_key_vault_managed_storage_account.storage_account_key",
     "azurerm_netapp_account_encryption.encryption_key"]
  It is public, or the public half of a pair:
    ["*public_key", "*public_keys", "*.public_key_base64", "*.public_key_pem", "*.host_key", "*.ssh_key",
     "*.ssh_keys", "*.ssh_key.key_data", "*.ssh_keys.key_data", "*.ssh.key_value", "*.ssh_authorized_key.key",
     "*.bucket.access_key", "*.twitter*.consumer_key", "*.domain_verification_token", "*.validation_token"]
  It is encrypted with a key that is not in the status:
    ["*.encrypted_credential"]

google:
  It is the name in a pair of name and value, or the key of a stored file:
    ["google_compute_project_metadata_item.key", "*.additional_variable.key", "*.allocation_affinity.key",
     "*.answer_choices.key", "*.auxiliary_versions.key", "*.colors.key", "*.config.key", "*.config_variable.key",
     "*.connection_properties.key", "*.custom.key", "*.data.key", "*.destination_config.key",
     "*.destination_configs.key", "*.edit_list.key", "*.effective_taints.key", "*.elementary_streams.key",
     "*.extended_metadata.key", "*.header.key", "*.headers.key", "*.inputs.key", "*.items.key", "*.labels.key",
     "*.mux_streams.key", "*.node_affinities.key", "*.node_affinity.key", "*.pod_toleration.key",
     "*.pod_tolerations.key", "*.registration_destination_config.key", "*.reservation_affinity.key",
     "*.resource_labels.key", "*.resource_manager_tags.key", "*.secret_environment_variables.key",
     "*.secret_key_ref.key", "*.secret_versions_for_request_headers.key", "*.specific_reservation.key",
     "*.summarization_sections.key", "*.taint.key", "*.taints.key"]
  It names a column, a tag, a route, a file or another thing to look up:
    ["*.aspect_key", "*.auth_config.auth_key", "*.group_key", "*label_key", "*.required_finding_label_keys",
     "*tag_key", "*.project_key", "*.split_keys"]
  It names a key or a secret that is kept elsewhere:
    ["*kms_key", "*_encryption_key", "*.template.encryption_key", "*.crypto_key", "*.customer_managed_key",
     "*.cloud_secret", "*.credentials_secret", "*.secret_manager_stored_password", "*.secret_version_for_*",
     "*.service_account_signing_keys", "*.service_account_verification_keys", "*.cloud_kms_config.key",
     "*.client_certificate_settings.private_key", "*.secret_key_ref.secret", "*.secret_ref.secret",
     "*.volumes.secret.secret", "*.secret_environment_variables.secret", "*.secret_volumes.secret",
     "*.webhook_config.secret", "google_secret_manager_*_version.secret", "google_dialogflow_cx_agent.*.passphrase",
     "google_dataproc_workflow_template.*.kerberos_config.*"]
  It is public, or the public half of a pair:
    ["*public_key", "*public_keys", "*.public_key.{key,pem}", "*.public_key_data", "*.public_key_pem",
     "*.authorized_key", "*.gpg_key", "*.gpg_keys", "*site_key", "*site_keys", "*.key_data.key",
     "google_os_login_ssh_public_key.key", "google_compute_public_advertised_prefix.shared_secret"]
  It is encrypted with a key that is not in the status:
    ["*.encrypted_credential", "*.wrapped_key"]
  It tells requests, versions or callers apart, and grants nothing:
    ["*.pairing_key"]
  It is a setting or an address:
    ["*.enforce_on_key", "*.output_credentials"]
