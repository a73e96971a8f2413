group: elb

kinds:
  aws_load_balancer_*: "*"
  aws_app_cookie_stickiness_policy: AppCookieStickinessPolicy
  aws_elb: ELB
  aws_elb_attachment: Attachment
  aws_lb_cookie_stickiness_policy: LBCookieStickinessPolicy
  aws_lb_ssl_negotiation_policy: LBSSLNegotiationPolicy
  aws_proxy_protocol_policy: ProxyProtocolPolicy

versions:
  aws_elb: {cluster: v1beta2}

externalNames:
  aws_app_cookie_stickiness_policy:
    argument: name
    id: "{load_balancer}:{lb_port}:{externalName}"
  aws_elb: {argument: name}

references:
  aws_app_cookie_stickiness_policy:
    load_balancer: aws_elb
  aws_elb:
    instances: aws_instance
    subnets: aws_subnet
  aws_elb_attachment:
    elb: aws_elb
    instance: aws_instance
  aws_lb_cookie_stickiness_policy:
    load_balancer: aws_elb.id
  aws_lb_ssl_negotiation_policy:
    load_balancer: aws_elb.id
  aws_load_balancer_backend_server_policy:
    load_balancer_name: aws_elb
    policy_names: aws_load_balancer_policy.policy_name
  aws_load_balancer_listener_policy:
    load_balancer_name: aws_elb
    policy_names: aws_load_balancer_policy.policy_name
  aws_load_balancer_policy:
    load_balancer_name: aws_elb
    policy_attribute.value: aws_load_balancer_policy.policy_name
  aws_proxy_protocol_policy:
    load_balancer: aws_elb
