# Credentials and an endpoint for moto. For AWS itself, give real keys and remove `endpoint`.
apiVersion: v1
kind: Secret
metadata:
  name: aws-credentials
  namespace: default
stringData:
  credentials: |
    [default]
    aws_access_key_id = example
    aws_secret_access_key = example-secret-key
---
# For cluster-scoped resources.
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {name: aws-credentials, namespace: default, key: credentials}
  endpoint:
    url: {type: Static, static: "http://127.0.0.1:5000"}
  s3_use_path_style: true
---
# For namespaced resources.
apiVersion: aws.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {name: aws-credentials, namespace: default, key: credentials}
  endpoint:
    url: {type: Static, static: "http://127.0.0.1:5000"}
  s3_use_path_style: true
