# Fills status.atProvider from a VPC that exists already, and never changes or deletes it.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  name: existing
  annotations:
    crossplane.io/external-name: vpc-0123456789abcdef0
spec:
  managementPolicies: [Observe]
  forProvider:
    region: us-east-1
