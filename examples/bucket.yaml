# A namespaced resource. The bucket takes the resource's name.
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  name: example-assets
  namespace: default
spec:
  forProvider:
    region: us-east-1
    tags:
      team: web
  writeConnectionSecretToRef:
    name: example-assets
