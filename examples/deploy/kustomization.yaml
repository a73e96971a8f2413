# Runs a package's image without Crossplane. docs/packaging.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: jetbridge
resources:
  - namespace.yaml
  - rbac.yaml
  - deployment.yaml
images:
  - name: provider
    newName: registry.example.org/team/provider-tls
    newTag: v1.0.0
