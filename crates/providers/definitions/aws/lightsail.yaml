group: lightsail

kinds:
  aws_lightsail_*: "*"

versions:
  aws_lightsail_container_service: {cluster: v1beta2}
  aws_lightsail_instance: {cluster: v1beta2}

externalNames:
  aws_lightsail_bucket: {argument: name}
  aws_lightsail_certificate: {argument: name}
  aws_lightsail_container_service: {argument: name}
  aws_lightsail_disk: {argument: name}
  aws_lightsail_domain_entry:
    argument: name
    id: "{externalName},{domain_name},{type},{target}"
  aws_lightsail_instance: {argument: name}
  aws_lightsail_lb: {argument: name}
  aws_lightsail_lb_certificate:
    argument: name
    id: "{lb_name},{externalName}"
  aws_lightsail_lb_stickiness_policy: {argument: lb_name}

references:
  aws_lightsail_disk_attachment:
    disk_name: aws_lightsail_disk
    instance_name: aws_lightsail_instance
  aws_lightsail_domain_entry:
    domain_name: aws_lightsail_domain.domain_name
  aws_lightsail_instance_public_ports:
    instance_name: aws_lightsail_instance
  aws_lightsail_lb_attachment:
    instance_name: aws_lightsail_instance
    lb_name: aws_lightsail_lb
  aws_lightsail_lb_certificate:
    lb_name: aws_lightsail_lb.id
  aws_lightsail_static_ip_attachment:
    instance_name: aws_lightsail_instance
    static_ip_name: aws_lightsail_static_ip.name

fields:
  aws_lightsail_key_pair:
    omit: [name_prefix]
