apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  name: main
spec:
  forProvider:
    region: us-east-1
    cidrBlock: 10.0.0.0/16
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata:
  name: private
spec:
  forProvider:
    region: us-east-1
    cidrBlock: 10.0.1.0/24
    vpcIdRef:
      name: main
