# Holds the state Secrets: deleting it loses the state of every resource.
apiVersion: v1
kind: Namespace
metadata:
  name: jetbridge
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
