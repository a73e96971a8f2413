apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-tls
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-tls
rules:
  # The API groups of the package's CRDs. It deletes none of these objects.
  - apiGroups: &groups [tls.jetbridge.io, tls.m.jetbridge.io]
    resources: ["*"]
    verbs: [get, list, watch, update, patch]
  - apiGroups: *groups
    resources: [providerconfigusages]
    verbs: [create]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  # Credentials, secret arguments and connection Secrets may be in any namespace.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-tls
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-tls}
subjects:
  - {kind: ServiceAccount, name: provider-tls}
---
# State and the Lease are in its own namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: provider-tls
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    # Only --sharding lists and deletes them.
    verbs: [get, list, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: provider-tls
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: provider-tls}
subjects:
  - {kind: ServiceAccount, name: provider-tls}
