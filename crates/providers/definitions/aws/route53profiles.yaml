group: route53profiles

kinds:
  aws_route53profiles_*: "*"

references:
  aws_route53profiles_association:
    profile_id: aws_route53profiles_profile.id
    resource_id: aws_vpc.id
  aws_route53profiles_resource_association:
    profile_id: aws_route53profiles_profile.id
