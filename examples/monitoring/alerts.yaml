# Prometheus alerting rules. For the Prometheus operator, put `groups` under the `spec` of a PrometheusRule.
# The `crossplane_` metrics come from other providers too: add a `job` selector to leave those out.
groups:
  - name: jetbridge
    rules:
      - alert: ManagedResourcesNotSynced
        expr: sum by (job, gvk) (crossplane_managed_resource_exists) - sum by (job, gvk) (crossplane_managed_resource_synced) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} of {{ $labels.gvk }} are not Synced"
          description: Read their Synced conditions. Paused resources and plans that wait for approval count too.
      - alert: ManagedResourcesNotReady
        expr: sum by (job, gvk) (crossplane_managed_resource_exists) - sum by (job, gvk) (crossplane_managed_resource_ready) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} of {{ $labels.gvk }} are not Ready"
          description: Read their conditions and events.
      - alert: JetbridgeUpdateLoop
        expr: sum by (job, gvk, field) (jetbridge_update_loops) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Updates do not settle {{ $labels.field }} of {{ $labels.gvk }}"
          description: Write the field as the cloud reports it, or list it in the annotation jetbridge.io/ignore-fields.
      - alert: JetbridgeFrequentDrift
        expr: sum by (job, gvk) (increase(jetbridge_drifts_total[1h])) > 5
        labels: {severity: info}
        annotations:
          summary: "Something else keeps changing {{ $labels.gvk }}"
          description: The UpdatedExternalResource events name the fields.
      - alert: JetbridgePollsLate
        expr: histogram_quantile(0.9, sum by (job, le) (rate(jetbridge_queue_wait_seconds_bucket{priority=~"poll|retry"}[15m]))) > 120
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Polls and retries start more than two minutes late
          description: Lengthen --poll, raise --max-plugins or --max-reconcile-rate, or add replicas with --sharding.
      - alert: JetbridgeChangesWait
        expr: histogram_quantile(0.9, sum by (job, le) (rate(jetbridge_queue_wait_seconds_bucket{priority="change"}[15m]))) > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Changes wait more than a minute for their pass
          description: Look at throttling and at the plugin pool.
      - alert: JetbridgeThrottled
        expr: sum by (job) (jetbridge_throttled_provider_configs) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The cloud throttles {{ $value }} ProviderConfigs"
          description: Lengthen --poll, or ask for a higher quota.
      - alert: JetbridgePluginsRestartOften
        expr: increase(jetbridge_plugin_starts_total[10m]) > 20 * jetbridge_plugin_processes_limit
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps starting plugin processes"
          description: Plugins crash, credentials are refused, or --max-plugins is too low.
      - alert: JetbridgeNotServing
        expr: sum by (job) (max_over_time(jetbridge_provider_configs[6h])) > 0 unless sum by (job) (jetbridge_provider_configs) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "No replica of {{ $labels.job }} serves any ProviderConfig"
          description: Check that its pods run and can renew their Leases. This ends 6 hours after the last one served.
      - alert: JetbridgeStalled
        expr: jetbridge_queue_depth > 0 unless on (job, instance) (sum by (job, instance) (rate(jetbridge_passes_total[10m])) > 0)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has work waiting and finishes none"
          description: Read its log, and check that it can reach the API server and the cloud.
