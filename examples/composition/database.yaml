# A database in the subnets that carry a label, bound to its own subnet group.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: databases.platform.example.org
spec:
  scope: Namespaced
  group: platform.example.org
  names: {kind: Database, plural: databases}
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [region, network, passwordSecretName]
              properties:
                region: {type: string}
                network: {type: string, description: The value of the subnets' `network` label.}
                passwordSecretName: {type: string, description: A Secret with the key `password`.}
            status:
              type: object
              properties:
                endpoint: {type: string}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: databases.platform.example.org
spec:
  compositeTypeRef: {apiVersion: platform.example.org/v1alpha1, kind: Database}
  mode: Pipeline
  pipeline:
    - step: patch-and-transform
      functionRef: {name: function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: region
            patches:
              - {type: FromCompositeFieldPath, fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
        resources:
          - name: subnet-group
            base:
              apiVersion: rds.aws.m.upbound.io/v1beta1
              kind: SubnetGroup
              spec:
                forProvider: {region: us-east-1}
            patches:
              - {type: PatchSet, patchSetName: region}
              - type: FromCompositeFieldPath
                fromFieldPath: spec.network
                toFieldPath: spec.forProvider.subnetIdSelector.matchLabels.network
          - name: instance
            base:
              apiVersion: rds.aws.m.upbound.io/v1beta1
              kind: Instance
              spec:
                forProvider:
                  region: us-east-1
                  engine: postgres
                  instanceClass: db.t3.micro
                  allocatedStorage: 20
                  username: app
                  passwordSecretRef: {name: password, key: password}
                  dbSubnetGroupNameSelector: {matchControllerRef: true}
            patches:
              - {type: PatchSet, patchSetName: region}
              - type: FromCompositeFieldPath
                fromFieldPath: spec.passwordSecretName
                toFieldPath: spec.forProvider.passwordSecretRef.name
              - type: FromCompositeFieldPath
                fromFieldPath: metadata.name
                toFieldPath: spec.writeConnectionSecretToRef.name
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s-connection"}}
              - type: FromCompositeFieldPath
                fromFieldPath: metadata.uid
                toFieldPath: spec.forProvider.finalSnapshotIdentifier
                transforms:
                  - {type: string, string: {type: Format, fmt: "final-%s"}}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.endpoint, toFieldPath: status.endpoint}
