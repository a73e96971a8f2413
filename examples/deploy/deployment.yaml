apiVersion: apps/v1
kind: Deployment
metadata:
  name: provider-tls
spec:
  replicas: 1
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: provider-tls
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: provider-tls
      securityContext:
        runAsNonRoot: true
        runAsUser: 2000
        runAsGroup: 2000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: provider
          image: provider
          # Added to the image's `jetbridge run`.
          args: [--poll=10m]
          env:
            # Names the Lease, which each member of a family needs for itself.
            - {name: PROVIDER_NAME, value: provider-tls}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {port: probes, path: /healthz}
          readinessProbe:
            httpGet: {port: probes, path: /readyz}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            # The plugins' sockets.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
