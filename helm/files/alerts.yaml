# Every alert on a share also asks for a smallest count, so that a handful of sessions or requests never fires it.
groups:
  - name: headroom-fleet
    rules:
      # Headroom has already weighed the evidence, so the rule adds no threshold of its own.
      - alert: HeadroomIncident
        expr: headroom_incident_deaths
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.app }}, {{ $labels.where }}: {{ $value }} sessions died of memory, well above what its history predicts"
          description: Headroom's overview says since when, whether it follows a rollout, and links to the sessions.

      - alert: HeadroomOomRateHigh
        expr: |
          headroom_oom_ratio{window="24h"}
            and headroom_oom_low_ratio > 0.01
            and headroom_oom_sessions >= 10
            and headroom_sessions >= 200
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }}: {{ $value | humanizePercentage }} of the last day's {{ $labels.device_class }} sessions ran out of memory"
          description: The rate is over 1% with 95% confidence. Headroom's findings say what to fix first.

      - alert: HeadroomVersionOomRateHigh
        expr: |
          headroom_version_oom_ratio{window="24h"}
            and (headroom_version_oom_low_ratio > ignoring (app_version, window) group_left () 1.5 * headroom_oom_high_ratio{window="7d"})
            and headroom_version_oom_sessions >= 10
            and headroom_version_sessions >= 200
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }} {{ $labels.app_version }}: {{ $value | humanizePercentage }} of the last day's {{ $labels.device_class }} sessions ran out of memory"
          description: That is well above the week's rate for all versions. Compare the releases before rolling out further.

      # The last clause keeps quiet for an app that is new, or whose traffic has only just arrived.
      - alert: HeadroomOomSpike
        expr: |
          headroom_oom_reports{window="1h"} >= 20
            and ignoring (window) headroom_oom_reports{window="1h"} > ignoring (window)
              4 * (headroom_oom_reports{window="24h"} - ignoring (window) headroom_oom_reports{window="1h"}) / 23
            and ignoring (window) headroom_sessions{window="7d"} > ignoring (window) 2 * headroom_sessions{window="24h"}
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.app }}: {{ $value }} OOMs arrived from {{ $labels.device_class }} devices in the last hour"
          description: That is over four times the day's hourly mean. Look for a release, a flag or content that just changed.

      - alert: HeadroomHeapNearLimit
        expr: |
          headroom_session_peak_over80_ratio{window="24h"} > 0.1
            and headroom_session_peaks >= 200
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }}: {{ $value | humanizePercentage }} of the last day's {{ $labels.device_class }} sessions peaked above 80% of their heap limit"
          description: Collections get frequent there, and one large allocation is fatal. Trim caches at that mark.

      - alert: HeadroomKillRateHigh
        expr: headroom_process_kill_ratio > 0.02 and headroom_process_killed_sessions >= 20
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }}: the system killed {{ $value | humanizePercentage }} of the last day's sessions of the process {{ $labels.process }} for memory"
          description: They were in use, or the memory limiter ended them. No OutOfMemoryError is thrown, so crash tools miss these.

      # Android ends background work freely, so this takes a much larger share.
      - alert: HeadroomBackgroundKillsHigh
        expr: |
          sum by (app, process) (headroom_exit_sessions{reason="low_memory", state="background"})
            / sum by (app, process) (headroom_exit_sessions) > 0.2
            and sum by (app, process) (headroom_exit_sessions{reason="low_memory", state="background"}) >= 20
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }}: {{ $value | humanizePercentage }} of the last day's exits of the process {{ $labels.process }} were kills for memory during background work"
          description: That work is lost or done again. Make the process smaller while it runs out of sight.

      - alert: HeadroomPlayLimitNear
        expr: headroom_play_limit_ratio > 0.9 and headroom_play_snapshots >= 1000
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }}: anonymous memory is at {{ $value | humanizePercentage }} of Google Play's limit for {{ $labels.ram_tier }} devices in the {{ $labels.state }} state"
          description: This is an estimate of the p90 over 28 days. Headroom's page on Play's limits shows it by version.

      - alert: HeadroomCapFull
        expr: headroom_cap_full == 1
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.app }} sent more values of {{ $labels.dimension }} today than the rollups keep"
          description: The rarest count as other, and those with traffic are kept. Look for junk, or for an id that is sent as a name.

      - alert: HeadroomNewLeak
        expr: headroom_flagged_leak_sessions{state="new"} >= 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }} {{ $labels.app_version }}: a new leak of {{ $labels.leaking_class }}, in {{ $value }} sessions"
          description: Its signature is {{ $labels.signature }}. The alert ends when it is resolved or ignored, or is a week old.

      - alert: HeadroomLeakRegressed
        expr: headroom_flagged_leak_sessions{state="regressed"} >= 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }} {{ $labels.app_version }}: the resolved leak of {{ $labels.leaking_class }} is back"
          description: Its signature is {{ $labels.signature }}. The alert ends when its status is set again.

  - name: headroom-service
    rules:
      - alert: HeadroomIngestFailing
        expr: |
          sum by (namespace) (increase(headroom_ingest_requests_total{status=~"429|5.."}[10m]))
            / sum by (namespace) (increase(headroom_ingest_requests_total[10m])) > 0.05
            and sum by (namespace) (increase(headroom_ingest_requests_total{status=~"429|5.."}[10m])) >= 20
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Headroom turns away {{ $value | humanizePercentage }} of posts
          description: Devices will retry. A 503 means database trouble or overload, and a 429 an app's rate limit.

      - alert: HeadroomIngestRefusing
        expr: |
          sum by (namespace) (increase(headroom_ingest_requests_total{status=~"400|401|403|413|415"}[30m]))
            / sum by (namespace) (increase(headroom_ingest_requests_total[30m])) > 0.1
            and sum by (namespace) (increase(headroom_ingest_requests_total{status=~"400|401|403|413|415"}[30m])) >= 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Headroom refuses {{ $value | humanizePercentage }} of posts for good
          description: Devices drop these batches. A 401 means an unknown or revoked key, and a 400 a client's mistake.

      - alert: HeadroomRollupLagging
        expr: max by (namespace) (headroom_rollup_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Headroom's reports are {{ $value | humanizeDuration }} behind
          description: No data is lost. Look at the database's load, and for "Rollup failed" in the log.

      - alert: HeadroomExpiryHeld
        expr: max by (namespace) (max_over_time(headroom_expiry_held[5m])) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: A jump of the clock or a lowered retention is about to delete history
          description: Headroom keeps it for seven days of running. GET /api/v1/retention shows what would go.

      - alert: HeadroomDiskFilling
        expr: |
          headroom_database_disk_free_bytes < 0.1 * headroom_database_disk_capacity_bytes
            or (headroom_database_disk_free_bytes < 0.5 * headroom_database_disk_capacity_bytes
              and predict_linear(headroom_database_disk_free_bytes[6h], 2 * 86400) < 0)
        for: 30m
        labels: {severity: critical}
        annotations:
          summary: The embedded database's disk has {{ $value | humanize1024 }}B left
          description: It is nine tenths full, or will be full within two days. Ingest stops then. Add room, or lower retention.

      - alert: HeadroomDatabaseGrowing
        expr: |
          max by (namespace) (headroom_database_size_bytes) > 2 * max by (namespace) (headroom_database_size_bytes offset 1d)
            and max by (namespace) (headroom_database_size_bytes) > 10 * 2^30
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Headroom's database has doubled in a day, to {{ $value | humanize1024 }}B
          description: Look for an app that sends far more than usual, and at the room that the database's disk has left.

      - alert: HeadroomGaugesStale
        expr: headroom_gauges_stale == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }}: its gauges are late or missing"
          description: Its reports are slow or fail, so its alerts may be too. Look for "could not be read" in the log.

      - alert: HeadroomTextDropped
        expr: sum by (namespace, app) (increase(headroom_text_dropped_bytes_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.app }} is past its daily budget for stacks and traces'
          description: Its deaths and leaks still count, without new text. Look for a flood, or raise headroom.text.daily-budget.

      - alert: HeadroomScrapeFailing
        expr: up{job=~"headroom|headroom-fleet"} == 0 or absent(up{job="headroom-fleet"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot scrape the job {{ $labels.job }}
          description: Headroom or its database is down, or the read token is wrong. The other alerts are blind meanwhile.
