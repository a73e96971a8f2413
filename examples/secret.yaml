apiVersion: kms.aws.upbound.io/v1beta1
kind: Key
metadata:
  name: secrets
spec:
  forProvider:
    region: us-east-1
    description: Encrypts application secrets
    deletionWindowInDays: 7
---
apiVersion: secretsmanager.aws.upbound.io/v1beta1
kind: Secret
metadata:
  name: api-token
spec:
  forProvider:
    region: us-east-1
    name: api-token
    description: Token for the payments API
    kmsKeyIdRef:
      name: secrets
    replica:
      - region: eu-west-1
