# The cases of `cargo xtask differential`. Arguments are in Terraform's JSON form, where a block is a list.
#
# objects       What kinds depend on. An `own` one is made anew for each object under test.
# kinds.TYPE
#   base        The least that makes an object.
#   vary        For each field, one or two values that it lacks in the base. The first is not its default, and the second
#               keeps the map keys of the first. A dotted field lies inside a block. In the long form, `given` changes
#               the base for this field, and `with` goes along with the values. In both, null takes an argument away.
#   theirs      What an adopted object has besides, apart from a tag.
#   leftOut     Arguments that are not varied, by reason. Those that force a replacement need no entry.
#   import      The import ID, if it is not `${id}`.
#   slow        The plugin waits for ten seconds or more, which keeps the kind out of samples.
#
# `${name}` is the object's name, `${vpc.id}` an attribute of a dependency, and `{$json: ...}` a JSON document as a string.

objects:
  vpc: {type: aws_vpc, args: {cidr_block: 10.0.0.0/16}}
  own_vpc: {type: aws_vpc, own: true, args: {cidr_block: 10.1.0.0/16}}
  own_vpc2: {type: aws_vpc, own: true, args: {cidr_block: 10.2.0.0/16}}
  subnet: {type: aws_subnet, args: {vpc_id: "${vpc.id}", cidr_block: 10.0.1.0/24, availability_zone: us-east-1a}}
  subnet2: {type: aws_subnet, args: {vpc_id: "${vpc.id}", cidr_block: 10.0.2.0/24, availability_zone: us-east-1b}}
  subnet3: {type: aws_subnet, args: {vpc_id: "${vpc.id}", cidr_block: 10.0.3.0/24, availability_zone: us-east-1c}}
  own_subnet: {type: aws_subnet, own: true, args: {vpc_id: "${own_vpc.id}", cidr_block: 10.1.1.0/24}}
  routes: {type: aws_route_table, own: true, args: {vpc_id: "${vpc.id}"}}
  gateway: {type: aws_internet_gateway, args: {vpc_id: "${vpc.id}"}}
  egress: {type: aws_egress_only_internet_gateway, args: {vpc_id: "${vpc.id}"}}
  transit: {type: aws_ec2_transit_gateway}
  transit2: {type: aws_ec2_transit_gateway}
  nat: {type: aws_nat_gateway, args: {subnet_id: "${subnet.id}", connectivity_type: private}}
  interface: {type: aws_network_interface, args: {subnet_id: "${subnet.id}"}}
  peer: {type: aws_vpc, args: {cidr_block: 10.9.0.0/16}}
  peering: {type: aws_vpc_peering_connection, args: {vpc_id: "${vpc.id}", peer_vpc_id: "${peer.id}", auto_accept: true}}
  own_group: {type: aws_security_group, own: true, args: {name: "${name}", vpc_id: "${vpc.id}"}}
  balancer: {type: aws_lb, own: true, args: {name: "${name}", subnets: ["${subnet.id}", "${subnet2.id}"]}}
  targets: {type: aws_lb_target_group, args: {name: "${name}", port: 80, protocol: HTTP, vpc_id: "${vpc.id}"}}
  targets2: {type: aws_lb_target_group, args: {name: "${name}", port: 80, protocol: HTTP, vpc_id: "${vpc.id}"}}
  listener:
    type: aws_lb_listener
    own: true
    args: {load_balancer_arn: "${balancer.arn}", port: 80, default_action: &forward [{type: forward, target_group_arn: "${targets.arn}"}]}
  role:
    type: aws_iam_role
    args: &role
      name: "${name}"
      assume_role_policy: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}]}}
  role2: {type: aws_iam_role, args: *role}
  policy:
    type: aws_iam_policy
    args: &policy
      name: "${name}"
      policy: &allow {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}}
  policy2: {type: aws_iam_policy, args: *policy}
  team: {type: aws_iam_group, own: true, args: {name: "${name}"}}
  key: {type: aws_kms_key}
  key2: {type: aws_kms_key}
  bucket: {type: aws_s3_bucket, own: true, args: {bucket: "${name}"}}
  secret: {type: aws_secretsmanager_secret, own: true, args: {name: "${name}"}}
  repository: {type: aws_ecr_repository, own: true, args: {name: "${name}"}}
  topic: {type: aws_sns_topic, args: {name: "${name}"}}
  topic2: {type: aws_sns_topic, args: {name: "${name}"}}
  own_topic: {type: aws_sns_topic, own: true, args: {name: "${name}"}}
  queue: {type: aws_sqs_queue, args: {name: "${name}"}}
  rule: {type: aws_cloudwatch_event_rule, own: true, args: {name: "${name}", schedule_expression: rate(5 minutes)}}
  bus: {type: aws_cloudwatch_event_bus, args: {name: "${name}"}}
  pool: {type: aws_cognito_user_pool, args: {name: "${name}"}}

kinds:
  aws_vpc:
    slow: true
    base: {cidr_block: 10.3.0.0/16}
    theirs: {enable_dns_hostnames: true}
    vary:
      tags: &tags [{stage: one}, {stage: two, team: blue}]
      enable_dns_support: [false, true]
      enable_dns_hostnames: [true, false]
      enable_network_address_usage_metrics: [true, false]
      assign_generated_ipv6_cidr_block: [true, false]
    leftOut:
      it belongs to IPAM pools and Local Zones, which have no case:
        [ipv6_cidr_block, ipv6_cidr_block_network_border_group, ipv6_ipam_pool_id, ipv6_netmask_length]

  aws_subnet:
    slow: true
    base: {vpc_id: "${own_vpc.id}", cidr_block: 10.1.2.0/24}
    vary:
      tags: *tags
      map_public_ip_on_launch: [true, false]
      enable_resource_name_dns_a_record_on_launch: [true, false]
      assign_ipv6_address_on_creation: [true, false]
    leftOut:
      it belongs to Outposts, which have no case:
        [customer_owned_ipv4_pool, map_customer_owned_ip_on_launch, enable_lni_at_device_index]
      it needs a part of a block that the cloud picks: [ipv6_cidr_block]
      moto does not keep a change:
        [enable_dns64, enable_resource_name_dns_aaaa_record_on_launch, private_dns_hostname_type_on_launch]

  aws_internet_gateway:
    vary:
      tags: *tags
      vpc_id: ["${own_vpc.id}", "${own_vpc2.id}"]

  aws_route_table:
    base: {vpc_id: "${vpc.id}"}
    vary: {tags: *tags}

  aws_route:
    import: "${route_table_id}_${destination_cidr_block}${destination_ipv6_cidr_block}"
    base: {route_table_id: "${routes.id}", destination_cidr_block: 192.168.0.0/16, transit_gateway_id: "${transit.id}"}
    vary:
      transit_gateway_id: ["${transit2.id}"]
      gateway_id: {values: ["${gateway.id}"], with: {transit_gateway_id: null}}
      nat_gateway_id: {values: ["${nat.id}"], with: {transit_gateway_id: null}}
      network_interface_id: {values: ["${interface.id}"], with: {transit_gateway_id: null}}
      vpc_peering_connection_id: {values: ["${peering.id}"], with: {transit_gateway_id: null}}
      egress_only_gateway_id: {given: {destination_cidr_block: null, destination_ipv6_cidr_block: "::/0"}, values: ["${egress.id}"], with: {transit_gateway_id: null}}
    leftOut:
      it is a target like those that are varied: [carrier_gateway_id, core_network_arn, local_gateway_id, vpc_endpoint_id]

  aws_network_acl:
    base: {vpc_id: "${own_vpc.id}"}
    vary:
      tags: *tags
      subnet_ids: [["${own_subnet.id}"]]

  aws_security_group:
    base: {name: "${name}", vpc_id: "${vpc.id}"}
    vary: {tags: *tags}
    leftOut:
      it only steers a delete: [revoke_rules_on_delete]

  aws_vpc_security_group_ingress_rule:
    base: {security_group_id: "${own_group.id}", cidr_ipv4: 10.0.0.0/8, ip_protocol: tcp, from_port: 80, to_port: 90}
    vary:
      tags: *tags
      description: &texts [one, two]
      cidr_ipv4: [10.1.0.0/16]
      ip_protocol: [udp]
      from_port: [81]
      to_port: [91]
    leftOut:
      moto does not keep a change: [cidr_ipv6, referenced_security_group_id]
      it is a source like those whose change moto does not keep: [prefix_list_id]

  aws_vpc_dhcp_options:
    base: {domain_name: example.com}
    vary: {tags: *tags}

  aws_ec2_managed_prefix_list:
    base: {name: "${name}", address_family: IPv4, max_entries: 5}
    vary:
      tags: *tags
      name: &names ["${name}-b"]
      entry: [[{cidr: 10.1.0.0/16, description: one}], [{cidr: 10.2.0.0/16}, {cidr: 10.3.0.0/16}]]
    leftOut:
      moto does not keep a change: [max_entries]

  aws_ec2_transit_gateway:
    vary:
      tags: *tags
      description: *texts
      amazon_side_asn: [64513, 64514]
      auto_accept_shared_attachments: [enable, disable]
      dns_support: [disable, enable]
      vpn_ecmp_support: [disable, enable]
      security_group_referencing_support: [enable, disable]
    leftOut:
      enabling it forces a replacement: [default_route_table_association, default_route_table_propagation]
      moto does not keep a change: [transit_gateway_cidr_blocks, encryption_support]

  aws_lb_target_group:
    base: {name: "${name}", port: 80, protocol: HTTP, vpc_id: "${vpc.id}"}
    vary:
      tags: *tags
      deregistration_delay: ["30", "60"]
      slow_start: [30, 60]
      load_balancing_algorithm_type: [least_outstanding_requests, round_robin]
      load_balancing_cross_zone_enabled: ["true", "false"]
      health_check: [[{path: /one, interval: 20}], [{path: /two, interval: 40}]]
      health_check.0.healthy_threshold: {given: {health_check: [{path: /one}]}, values: [4, 5]}
      stickiness: [[{type: lb_cookie, cookie_duration: 60}], [{type: lb_cookie, cookie_duration: 120}]]
      proxy_protocol_v2: {given: {protocol: TCP}, values: [true, false]}
      preserve_client_ip: {given: {protocol: TCP}, values: ["false", "true"]}
      connection_termination: {given: {protocol: TCP}, values: [true, false]}
      lambda_multi_value_headers_enabled: {given: {target_type: lambda, port: null, protocol: null, vpc_id: null}, values: [true, false]}
      load_balancing_anomaly_mitigation: {given: {load_balancing_algorithm_type: weighted_random}, values: ["on", "off"]}
      target_failover: {given: {protocol: GENEVE, port: 6081}, values: [[{on_deregistration: rebalance, on_unhealthy: rebalance}]]}
      target_group_health: [[{dns_failover: [{minimum_healthy_targets_count: "2"}]}], [{dns_failover: [{minimum_healthy_targets_count: "3"}]}]]
      target_health_state: {given: {protocol: TCP}, values: [[{enable_unhealthy_connection_termination: false}]]}

  aws_lb_listener:
    slow: true
    base: {load_balancer_arn: "${balancer.arn}", port: 80, default_action: *forward}
    vary:
      tags: *tags
      port: [81]
      default_action: &actions
        - [{type: fixed-response, fixed_response: [{content_type: text/plain, message_body: gone, status_code: "410"}]}]
        - [{type: redirect, redirect: [{status_code: HTTP_301, port: "443", protocol: HTTPS}]}]
      default_action.0.target_group_arn: ["${targets2.arn}"]
      default_action.0.fixed_response.0.message_body:
        given: {default_action: [{type: fixed-response, fixed_response: [{content_type: text/plain, status_code: "410"}]}]}
        values: *texts
      routing_http_response_server_enabled: [true, false]
      routing_http_response_x_frame_options_header_value: [DENY, SAMEORIGIN]
    leftOut:
      it belongs to HTTPS, TLS or TCP listeners, which have no case:
        [alpn_policy, certificate_arn, mutual_authentication, protocol, ssl_policy, tcp_idle_timeout_seconds,
         routing_http_request_x_amzn_mtls_clientcert_header_name,
         routing_http_request_x_amzn_mtls_clientcert_issuer_header_name,
         routing_http_request_x_amzn_mtls_clientcert_leaf_header_name,
         routing_http_request_x_amzn_mtls_clientcert_serial_number_header_name,
         routing_http_request_x_amzn_mtls_clientcert_subject_header_name,
         routing_http_request_x_amzn_mtls_clientcert_validity_header_name,
         routing_http_request_x_amzn_tls_cipher_suite_header_name, routing_http_request_x_amzn_tls_version_header_name]
      it is a header like the one that is varied:
        [routing_http_response_access_control_allow_credentials_header_value,
         routing_http_response_access_control_allow_headers_header_value,
         routing_http_response_access_control_allow_methods_header_value,
         routing_http_response_access_control_allow_origin_header_value,
         routing_http_response_access_control_expose_headers_header_value,
         routing_http_response_access_control_max_age_header_value, routing_http_response_content_security_policy_header_value,
         routing_http_response_strict_transport_security_header_value,
         routing_http_response_x_content_type_options_header_value]

  aws_lb_listener_rule:
    slow: true
    base: {listener_arn: "${listener.arn}", priority: 1, action: *forward, condition: [{path_pattern: [{values: [/one]}]}]}
    vary:
      tags: *tags
      priority: [2]
      action: *actions
      condition: [[{host_header: [{values: [example.com]}]}, {path_pattern: [{values: [/two]}]}]]
    leftOut:
      moto rejects a change: [transform]

  aws_iam_role:
    base: *role
    theirs: {description: theirs, permissions_boundary: "${policy.arn}"}
    vary:
      tags: *tags
      description: *texts
      max_session_duration: [7200, 10800]
      permissions_boundary: ["${policy.arn}", "${policy2.arn}"]
      managed_policy_arns: [["${policy.arn}"], ["${policy2.arn}"]]
      inline_policy: [[{name: one, policy: *allow}], [{name: two, policy: *allow}]]
      assume_role_policy:
        - {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}]}}
    leftOut:
      it only steers a delete: [force_detach_policies]

  aws_iam_policy:
    base: *policy
    vary:
      tags: *tags
      policy: &deny [{$json: {Version: "2012-10-17", Statement: [{Effect: Deny, Action: "s3:GetObject", Resource: "*"}]}}]
    leftOut:
      it only steers the plugin: [delay_after_policy_creation_in_ms]

  aws_iam_role_policy:
    base: {name: "${name}", role: "${role.name}", policy: *allow}
    vary: {policy: *deny}

  aws_iam_group_policy:
    base: {name: "${name}", group: "${team.name}", policy: *allow}
    vary: {policy: *deny}

  aws_iam_user:
    base: {name: "${name}"}
    vary:
      tags: *tags
      path: [/one/, /two/]
    leftOut:
      moto lacks the call: [permissions_boundary]
      it only steers a delete: [force_destroy]

  aws_iam_instance_profile:
    slow: true
    base: {name: "${name}"}
    vary:
      tags: *tags
      role: ["${role.name}", "${role2.name}"]

  aws_iam_openid_connect_provider:
    base: {url: "https://${name}.example.com", client_id_list: [one], thumbprint_list: [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]}
    vary:
      tags: *tags
      thumbprint_list: [[bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb]]
    leftOut:
      moto lacks the call: [client_id_list]

  aws_s3_bucket:
    base: {bucket: "${name}"}
    vary: {tags: *tags}
    leftOut:
      it only steers a delete: [force_destroy]

  aws_s3_bucket_versioning:
    base: {bucket: "${bucket.id}", versioning_configuration: [{status: Enabled}]}
    vary:
      versioning_configuration.0.status: [Suspended]
    leftOut:
      it only steers the plugin: [mfa]

  aws_s3_bucket_public_access_block:
    base: {bucket: "${bucket.id}"}
    vary:
      block_public_acls: [true, false]
      block_public_policy: [true, false]
      ignore_public_acls: [true, false]
      restrict_public_buckets: [true, false]
    leftOut:
      it only steers a delete: [skip_destroy]

  aws_s3_bucket_policy:
    base:
      bucket: "${bucket.id}"
      policy: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "s3:*", Resource: "${bucket.arn}/one"}]}}
    vary:
      policy: [{$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "s3:*", Resource: "${bucket.arn}/two"}]}}]

  aws_s3_bucket_cors_configuration:
    base: {bucket: "${bucket.id}", cors_rule: [{allowed_methods: [GET], allowed_origins: ["*"]}]}
    vary:
      cors_rule:
        - [{allowed_methods: [GET], allowed_origins: ["*"], max_age_seconds: 60}]
        - [{allowed_methods: [PUT], allowed_origins: [one]}, {allowed_methods: [GET, HEAD], allowed_origins: [two]}]

  aws_s3_bucket_ownership_controls:
    base: {bucket: "${bucket.id}", rule: [{object_ownership: BucketOwnerPreferred}]}
    vary:
      rule.0.object_ownership: [ObjectWriter]

  aws_s3_bucket_server_side_encryption_configuration:
    base: {bucket: "${bucket.id}", rule: [{apply_server_side_encryption_by_default: [{sse_algorithm: AES256}]}]}
    vary:
      rule: [[{bucket_key_enabled: true, apply_server_side_encryption_by_default: [{sse_algorithm: "aws:kms", kms_master_key_id: "${key.arn}"}]}]]

  aws_s3_bucket_website_configuration:
    base: {bucket: "${bucket.id}", index_document: [{suffix: index.html}]}
    vary:
      index_document: [[{suffix: home.html}]]
      error_document: [[{key: one.html}], [{key: two.html}]]
      redirect_all_requests_to: {values: [[{host_name: example.com}]], with: {index_document: null}}
      routing_rule:
        - [{condition: [{key_prefix_equals: one}], redirect: [{replace_key_prefix_with: two}]}]
        - [{condition: [{key_prefix_equals: two}], redirect: [{replace_key_prefix_with: three}]}]
      routing_rules: [{$json: [{Redirect: {HostName: one}}]}, {$json: [{Redirect: {HostName: two}}]}]

  aws_kms_key:
    slow: true
    vary:
      tags: *tags
      description: *texts
      is_enabled: [false, true]
      enable_key_rotation: [true, false]
      policy:
        - &open {$json: {Version: "2012-10-17", Statement: [{Sid: one, Effect: Allow, Principal: {AWS: "*"}, Action: "*", Resource: "*"}]}}
        - &open2 {$json: {Version: "2012-10-17", Statement: [{Sid: two, Effect: Allow, Principal: {AWS: "*"}, Action: "*", Resource: "*"}]}}
    leftOut:
      it only steers the plugin: [bypass_policy_lockout_safety_check]
      it only steers a delete: [deletion_window_in_days]
      moto does not keep a change: [rotation_period_in_days]

  aws_kms_alias:
    base: {name: "alias/${name}", target_key_id: "${key.id}"}
    vary:
      target_key_id: ["${key2.id}"]

  aws_secretsmanager_secret:
    base: {name: "${name}"}
    theirs: {description: theirs}
    vary:
      tags: *tags
      description: *texts
      kms_key_id: &keys ["${key.arn}", "${key2.arn}"]
      replica: [[{region: us-west-2}], [{region: us-west-2}, {region: eu-west-1}]]
    leftOut:
      it only steers a delete: [recovery_window_in_days]
      it only steers the plugin: [force_overwrite_replica_secret]

  aws_secretsmanager_secret_policy:
    base: {secret_arn: "${secret.arn}", policy: *open}
    vary: {policy: [*open2]}
    leftOut:
      it only steers the plugin: [block_public_policy]

  aws_ssm_parameter:
    base: {name: "${name}", type: String, insecure_value: one}
    vary:
      tags: *tags
      description: *texts
      type: [StringList]
      allowed_pattern: [".*", ".+"]
      tier: [Advanced]
    leftOut:
      an import shows it as the secret `value`: [insecure_value]
      it is given by a Secret: [value, value_wo, value_wo_version]
      it only steers the plugin: [overwrite]
      the cloud assigns it: [arn]
      it belongs to secret values: [key_id]

  aws_sns_topic:
    base: {name: "${name}"}
    theirs: {display_name: theirs}
    vary:
      tags: *tags
      display_name: *texts
      kms_master_key_id: *keys
      policy: [*open, *open2]
      delivery_policy: [{$json: {http: {disableSubscriptionOverrides: true}}}, {$json: {http: {disableSubscriptionOverrides: false}}}]
      content_based_deduplication: {given: &fifo {name: "${name}.fifo", fifo_topic: true}, values: [true, false]}
    leftOut:
      it is delivery feedback, of which moto did not keep the two that were tried:
        [sqs_failure_feedback_role_arn, application_failure_feedback_role_arn, application_success_feedback_role_arn,
         application_success_feedback_sample_rate, firehose_failure_feedback_role_arn, firehose_success_feedback_role_arn,
         firehose_success_feedback_sample_rate, http_failure_feedback_role_arn, http_success_feedback_role_arn,
         http_success_feedback_sample_rate, lambda_failure_feedback_role_arn, lambda_success_feedback_role_arn,
         lambda_success_feedback_sample_rate]
      moto does not keep a change:
        [signature_version, tracing_config, sqs_success_feedback_role_arn, sqs_success_feedback_sample_rate, archive_policy,
         fifo_throughput_scope]

  aws_sns_topic_subscription:
    base: {topic_arn: "${own_topic.arn}", protocol: sqs, endpoint: "arn:aws:sqs:us-east-1:123456789012:queue"}
    vary:
      raw_message_delivery: [true, false]
      filter_policy: [{$json: {kind: [one]}}, {$json: {kind: [two]}}]
      filter_policy_scope: {given: {filter_policy: {$json: {kind: [one]}}}, values: [MessageBody, MessageAttributes]}
      redrive_policy:
        - {$json: {deadLetterTargetArn: "arn:aws:sqs:us-east-1:123456789012:one"}}
        - {$json: {deadLetterTargetArn: "arn:aws:sqs:us-east-1:123456789012:two"}}
      subscription_role_arn: &roles ["${role.arn}", "${role2.arn}"]
      delivery_policy: [{$json: {healthyRetryPolicy: {numRetries: 1}}}, {$json: {healthyRetryPolicy: {numRetries: 2}}}]
    leftOut:
      it only steers the plugin: [confirmation_timeout_in_minutes, endpoint_auto_confirms]
      moto rejects a change: [replay_policy]

  aws_sqs_queue:
    slow: true
    # The plugin takes only this form of URL. It sends it to the endpoint as a parameter.
    import: "https://sqs.us-east-1.amazonaws.com/123456789012/${name}"
    base: {name: "${name}"}
    vary:
      tags: *tags
      delay_seconds: [10, 20]
      max_message_size: [2048, 4096]
      message_retention_seconds: [600, 1200]
      receive_wait_time_seconds: [5, 10]
      visibility_timeout_seconds: [60, 90]
      policy: [*open, *open2]
      kms_master_key_id: *keys
      kms_data_key_reuse_period_seconds: {given: {kms_master_key_id: "${key.arn}"}, values: [600, 900]}
      sqs_managed_sse_enabled: {given: {kms_master_key_id: "${key.arn}"}, values: [true], with: {kms_master_key_id: null}}
      content_based_deduplication: {given: &fifo_queue {name: "${name}.fifo", fifo_queue: true}, values: [true, false]}
      deduplication_scope: {given: *fifo_queue, values: [messageGroup, queue]}
      fifo_throughput_limit: {values: [perMessageGroupId], with: {deduplication_scope: messageGroup}, given: *fifo_queue}
      redrive_policy: [{$json: {deadLetterTargetArn: "${queue.arn}", maxReceiveCount: 2}}, {$json: {deadLetterTargetArn: "${queue.arn}", maxReceiveCount: 3}}]
    leftOut:
      moto does not keep a change: [redrive_allow_policy]

  aws_cloudwatch_log_group:
    base: {name: "${name}"}
    theirs: {retention_in_days: 90}
    vary:
      tags: *tags
      retention_in_days: [7, 30]
    leftOut:
      moto lacks the call: [deletion_protection_enabled, kms_key_id]
      it only steers a delete: [skip_destroy]

  aws_cloudwatch_metric_alarm:
    base:
      {alarm_name: "${name}", comparison_operator: GreaterThanThreshold, evaluation_periods: 3, threshold: 5,
       metric_name: load, namespace: app, period: 60, statistic: Average}
    theirs: {alarm_description: theirs}
    vary:
      tags: *tags
      actions_enabled: [false, true]
      alarm_actions: &topics [["${topic.arn}"], ["${topic.arn}", "${topic2.arn}"]]
      ok_actions: *topics
      insufficient_data_actions: *topics
      alarm_description: *texts
      comparison_operator: [LessThanThreshold]
      datapoints_to_alarm: [1, 2]
      dimensions: *tags
      evaluation_periods: [4]
      metric_name: [errors]
      namespace: [other]
      period: [120]
      statistic: [Sum]
      threshold: [0.5]
      treat_missing_data: [breaching, ignore]
      unit: [Count, Bytes]
      extended_statistic: {values: [p90, p99], with: {statistic: null}}
      evaluate_low_sample_count_percentiles: {given: {statistic: null, extended_statistic: p90}, values: [ignore, evaluate]}
      metric_query:
        values: [[{id: m, return_data: true, metric: [{metric_name: load, namespace: app, period: 60, stat: Sum}]}]]
        with: {metric_name: null, namespace: null, period: null, statistic: null}
    leftOut:
      it belongs to PromQL alarms, which have no case: [evaluation_criteria, evaluation_interval]
      it belongs to anomaly alarms, which have no case: [threshold_metric_id]

  aws_cloudwatch_dashboard:
    base: {dashboard_name: "${name}", dashboard_body: {$json: {widgets: []}}}
    vary:
      dashboard_body: [{$json: {widgets: [{type: text, properties: {markdown: one}}]}}]

  aws_cloudwatch_event_rule:
    base: {name: "${name}", event_bus_name: default, schedule_expression: rate(5 minutes)}
    vary:
      tags: *tags
      description: *texts
      role_arn: *roles
      state: [DISABLED, ENABLED]
      is_enabled: [false, true]
      schedule_expression: [rate(10 minutes)]
      event_pattern: {values: &patterns [{$json: {source: [one]}}, {$json: {source: [two]}}], with: {schedule_expression: null}}
    leftOut:
      it only steers a delete: [force_destroy]

  aws_cloudwatch_event_target:
    import: "${rule}/${target_id}"
    base: {rule: "${rule.name}", target_id: "${name}", arn: "${topic.arn}"}
    vary:
      arn: ["${topic2.arn}"]
      role_arn: *roles
      input: [{$json: {step: 1}}, {$json: {step: 2}}]
      input_path: {given: {input: {$json: {step: 1}}}, values: [$.detail], with: {input: null}}
      input_transformer: [[{input_paths: {one: $.id}, input_template: <one>}], [{input_paths: {one: $.id, two: $.time}, input_template: <two>}]]
      dead_letter_config: [[{arn: "arn:aws:sqs:us-east-1:123456789012:one"}], [{arn: "arn:aws:sqs:us-east-1:123456789012:two"}]]
      retry_policy: [[{maximum_event_age_in_seconds: 60, maximum_retry_attempts: 1}], [{maximum_event_age_in_seconds: 90, maximum_retry_attempts: 2}]]
      sqs_target: [[{message_group_id: one}], [{message_group_id: two}]]
      kinesis_target: [[{partition_key_path: $.one}], [{partition_key_path: $.two}]]
      batch_target: [[{job_definition: one, job_name: one}], [{job_definition: two, job_name: two, job_attempts: 2}]]
      http_target: [[{header_parameters: {stage: one}}], [{header_parameters: {stage: two, team: blue}}]]
      run_command_targets: [[{key: "tag:one", values: [one]}], [{key: "tag:one", values: [two]}, {key: "tag:two", values: [two]}]]
      ecs_target: [[{task_definition_arn: "arn:aws:ecs:us-east-1:123456789012:task-definition/one:1", task_count: 2}]]
      redshift_target: [[{database: one}], [{database: two}]]
      appsync_target: [[{graphql_operation: one}], [{graphql_operation: two}]]
      sagemaker_pipeline_target: [[{pipeline_parameter_list: [{name: stage, value: one}]}]]
    leftOut:
      it only steers a delete: [force_destroy]

  aws_cloudwatch_event_archive:
    base: {name: "${name}", event_source_arn: "${bus.arn}"}
    vary:
      description: *texts
      event_pattern: *patterns
      retention_days: [7, 30]
    leftOut:
      moto does not keep a change: [kms_key_identifier]

  aws_ecr_repository:
    base: {name: "${name}"}
    vary:
      tags: *tags
      image_tag_mutability: [IMMUTABLE, MUTABLE]
      image_scanning_configuration: [[{scan_on_push: true}], [{scan_on_push: false}]]
      image_tag_mutability_exclusion_filter:
        values: [[{filter: one*, filter_type: WILDCARD}], [{filter: two*, filter_type: WILDCARD}]]
        with: {image_tag_mutability: IMMUTABLE_WITH_EXCLUSION}
    leftOut:
      it only steers a delete: [force_delete]

  aws_ecr_repository_policy:
    base:
      repository: "${repository.name}"
      policy: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "ecr:ListImages"}]}}
    vary:
      policy: [{$json: {Version: "2012-10-17", Statement: [{Effect: Deny, Principal: "*", Action: "ecr:ListImages"}]}}]

  aws_ecs_cluster:
    slow: true
    import: "${name}"
    base: {name: "${name}"}
    vary:
      tags: *tags
      setting: [[{name: containerInsights, value: enabled}], [{name: containerInsights, value: disabled}]]
      configuration: [[{execute_command_configuration: [{logging: DEFAULT}]}], [{execute_command_configuration: [{logging: NONE}]}]]
      service_connect_defaults: [[{namespace: "arn:aws:servicediscovery:us-east-1:123456789012:namespace/ns-one"}]]

  aws_dynamodb_table:
    slow: true
    base: {name: "${name}", hash_key: id, attribute: [{name: id, type: S}], billing_mode: PAY_PER_REQUEST}
    vary:
      tags: *tags
      billing_mode: {values: [PROVISIONED], with: {read_capacity: 5, write_capacity: 5}}
      read_capacity: {given: {billing_mode: null, read_capacity: 5, write_capacity: 5}, values: [6]}
      deletion_protection_enabled: [true, false]
      stream_enabled: {values: [true], with: {stream_view_type: KEYS_ONLY}}
      point_in_time_recovery: [[{enabled: true}], [{enabled: false}]]
      ttl: [[{enabled: true, attribute_name: expires}], [{enabled: false, attribute_name: expires}]]
      global_secondary_index:
        values: [[{name: one, hash_key: owner, projection_type: ALL}]]
        with: {attribute: [{name: id, type: S}, {name: owner, type: S}]}
      warm_throughput: [[{read_units_per_second: 13000, write_units_per_second: 5000}]]
    leftOut:
      it forces a replacement, which a plan with a made-up value does not show:
        [hash_key, range_key, local_secondary_index, region]
      it belongs to global tables, which have no case: [replica, global_table_witness]
      moto does not keep a change: [server_side_encryption, table_class, on_demand_throughput]

  aws_db_subnet_group:
    base: {name: "${name}", subnet_ids: ["${subnet.id}", "${subnet2.id}"]}
    vary:
      tags: *tags
      description: *texts
      subnet_ids: [["${subnet2.id}", "${subnet3.id}"]]

  aws_api_gateway_rest_api:
    base: {name: "${name}"}
    vary:
      name: *names
      description: *texts
      api_key_source: [AUTHORIZER, HEADER]
      disable_execute_api_endpoint: [true, false]
      endpoint_configuration: [[{types: [REGIONAL]}], [{types: [EDGE]}]]
    leftOut:
      moto lacks the call: [tags]
      moto does not keep a change: [binary_media_types, minimum_compression_size]
      it is an OpenAPI import, which no read shows: [body, fail_on_warnings, parameters, put_rest_api_mode]

  aws_api_gateway_api_key:
    base: {name: "${name}"}
    vary:
      name: *names
      description: *texts
      enabled: [false, true]
      customer_id: *texts
    leftOut:
      moto lacks the call: [tags]

  aws_apigatewayv2_api:
    base: {name: "${name}", protocol_type: HTTP}
    vary:
      tags: *tags
      name: *names
      description: *texts
      version: *texts
      disable_execute_api_endpoint: [true, false]
      api_key_selection_expression: [$context.authorizer.usageIdentifierKey]
      route_selection_expression: {given: {protocol_type: WEBSOCKET, route_selection_expression: $request.body.one}, values: [$request.body.two]}
      cors_configuration: [[{allow_methods: [GET], max_age: 60}], [{allow_methods: [GET, PUT], max_age: 90}]]
      cors_configuration.0.max_age: {given: {cors_configuration: [{allow_methods: [GET]}]}, values: [60, 90]}
    leftOut:
      it is an OpenAPI import, which no read shows: [body, fail_on_warnings]
      moto does not keep a change: [ip_address_type]

  aws_cognito_user_group:
    import: "${user_pool_id}/${name}"
    base: {name: "${name}", user_pool_id: "${pool.id}"}
    vary:
      description: *texts
      precedence: [1, 2]
      role_arn: *roles

  aws_glue_catalog_database:
    base: {name: "${name}"}
    vary:
      tags: *tags
      description: *texts
      location_uri: ["s3://one", "s3://two"]
      parameters: *tags
      create_table_default_permission:
        - [{permissions: [SELECT], principal: [{data_lake_principal_identifier: IAM_ALLOWED_PRINCIPALS}]}]
        - [{permissions: [ALTER], principal: [{data_lake_principal_identifier: IAM_ALLOWED_PRINCIPALS}]}]
    leftOut:
      moto does not keep a change: [federated_database]

  aws_ses_template:
    base: {name: "${name}", subject: hello, text: hello}
    vary:
      subject: [one]
      text: [one]
      html: *texts

  aws_scheduler_schedule:
    base:
      name: "${name}"
      schedule_expression: rate(5 minutes)
      flexible_time_window: [{mode: "OFF"}]
      target: [{arn: "${topic.arn}", role_arn: "${role.arn}"}]
    vary:
      description: *texts
      state: [DISABLED, ENABLED]
      kms_key_arn: *keys
      schedule_expression: [rate(10 minutes)]
      schedule_expression_timezone: [Europe/Paris, Asia/Tokyo]
      flexible_time_window: [[{mode: FLEXIBLE, maximum_window_in_minutes: 5}]]
      target.0.input: *texts
      target.0.retry_policy: [[{maximum_retry_attempts: 1}], [{maximum_retry_attempts: 2}]]
      start_date: ["2100-01-01T00:00:00Z", "2101-01-01T00:00:00Z"]
      end_date: ["2100-01-01T00:00:00Z", "2101-01-01T00:00:00Z"]
    leftOut:
      moto does not keep a change: [action_after_completion]
