# Run with: promtool test rules src/test/resources/alerts-test.yaml
# Each list of expected alerts is complete, so every other series in a case is one that must stay quiet.
rule_files: [../../../helm/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: the OOM rate is high with confidence
    interval: 1m
    input_series:
      - {series: 'headroom_sessions{app="shop", device_class="192M", window="24h"}', values: 1000x60}
      - {series: 'headroom_oom_sessions{app="shop", device_class="192M", window="24h"}', values: 30x60}
      - {series: 'headroom_oom_ratio{app="shop", device_class="192M", window="24h"}', values: 0.03x60}
      - {series: 'headroom_oom_low_ratio{app="shop", device_class="192M", window="24h"}', values: 0.021x60}
      # Over 1%, but maybe by chance.
      - {series: 'headroom_sessions{app="shop", device_class="256M", window="24h"}', values: 1000x60}
      - {series: 'headroom_oom_sessions{app="shop", device_class="256M", window="24h"}', values: 12x60}
      - {series: 'headroom_oom_ratio{app="shop", device_class="256M", window="24h"}', values: 0.012x60}
      - {series: 'headroom_oom_low_ratio{app="shop", device_class="256M", window="24h"}', values: 0.007x60}
      # One device in a crash loop.
      - {series: 'headroom_sessions{app="shop", device_class="128M", window="24h"}', values: 15x60}
      - {series: 'headroom_oom_sessions{app="shop", device_class="128M", window="24h"}', values: 12x60}
      - {series: 'headroom_oom_ratio{app="shop", device_class="128M", window="24h"}', values: 0.8x60}
      - {series: 'headroom_oom_low_ratio{app="shop", device_class="128M", window="24h"}', values: 0.548x60}
      # Few deaths.
      - {series: 'headroom_sessions{app="shop", device_class="384M", window="24h"}', values: 200x60}
      - {series: 'headroom_oom_sessions{app="shop", device_class="384M", window="24h"}', values: 6x60}
      - {series: 'headroom_oom_ratio{app="shop", device_class="384M", window="24h"}', values: 0.03x60}
      - {series: 'headroom_oom_low_ratio{app="shop", device_class="384M", window="24h"}', values: 0.014x60}
    alert_rule_test:
      - {eval_time: 10m, alertname: HeadroomOomRateHigh, exp_alerts: []}
      - eval_time: 20m
        alertname: HeadroomOomRateHigh
        exp_alerts:
          - exp_labels: {severity: warning, app: shop, device_class: 192M, window: 24h}
            exp_annotations:
              summary: "shop: 3% of the last day's 192M sessions ran out of memory"
              description: The rate is over 1% with 95% confidence. Headroom's findings say what to fix first.

  - name: a version is worse than its class
    interval: 1m
    input_series:
      - {series: 'headroom_oom_high_ratio{app="shop", device_class="256M", window="7d"}', values: 0.006x60}
      - {series: 'headroom_version_sessions{app="shop", app_version="2.0", device_class="256M", window="24h"}', values: 1000x60}
      - {series: 'headroom_version_oom_sessions{app="shop", app_version="2.0", device_class="256M", window="24h"}', values: 20x60}
      - {series: 'headroom_version_oom_ratio{app="shop", app_version="2.0", device_class="256M", window="24h"}', values: 0.02x60}
      - {series: 'headroom_version_oom_low_ratio{app="shop", app_version="2.0", device_class="256M", window="24h"}', values: 0.013x60}
      # Like the rest.
      - {series: 'headroom_version_sessions{app="shop", app_version="1.9", device_class="256M", window="24h"}', values: 9000x60}
      - {series: 'headroom_version_oom_sessions{app="shop", app_version="1.9", device_class="256M", window="24h"}', values: 54x60}
      - {series: 'headroom_version_oom_ratio{app="shop", app_version="1.9", device_class="256M", window="24h"}', values: 0.006x60}
      - {series: 'headroom_version_oom_low_ratio{app="shop", app_version="1.9", device_class="256M", window="24h"}', values: 0.0046x60}
      # Too few sessions.
      - {series: 'headroom_version_sessions{app="shop", app_version="2.1", device_class="256M", window="24h"}', values: 20x60}
      - {series: 'headroom_version_oom_sessions{app="shop", app_version="2.1", device_class="256M", window="24h"}', values: 10x60}
      - {series: 'headroom_version_oom_ratio{app="shop", app_version="2.1", device_class="256M", window="24h"}', values: 0.5x60}
      - {series: 'headroom_version_oom_low_ratio{app="shop", app_version="2.1", device_class="256M", window="24h"}', values: 0.3x60}
    alert_rule_test:
      - eval_time: 20m
        alertname: HeadroomVersionOomRateHigh
        exp_alerts:
          - exp_labels: {severity: warning, app: shop, app_version: "2.0", device_class: 256M, window: 24h}
            exp_annotations:
              summary: "shop 2.0: 2% of the last day's 256M sessions ran out of memory"
              description: That is well above the week's rate for all versions. Compare the releases before rolling out further.

  - name: an incident is going on
    interval: 1m
    input_series:
      - {series: 'headroom_incident_deaths{app="shop", where="Acme on API 34"}', values: 222x60}
      # Over.
      - {series: 'headroom_incident_deaths{app="shop", where="everywhere"}', values: 80x7 stale}
    alert_rule_test:
      - eval_time: 10m
        alertname: HeadroomIncident
        exp_alerts:
          - exp_labels: {severity: critical, app: shop, where: Acme on API 34}
            exp_annotations:
              summary: "shop, Acme on API 34: 222 sessions died of memory, well above what its history predicts"
              description: Headroom's overview says since when, whether it follows a rollout, and links to the sessions.

  - name: OOMs spike
    interval: 1m
    input_series:
      - {series: 'headroom_oom_reports{app="shop", device_class="192M", window="1h"}', values: 50x60}
      - {series: 'headroom_oom_reports{app="shop", device_class="192M", window="24h"}', values: 96x60}
      - {series: 'headroom_sessions{app="shop", device_class="192M", window="24h"}', values: 1000x60}
      - {series: 'headroom_sessions{app="shop", device_class="192M", window="7d"}', values: 7000x60}
      # A busy evening.
      - {series: 'headroom_oom_reports{app="shop", device_class="256M", window="1h"}', values: 50x60}
      - {series: 'headroom_oom_reports{app="shop", device_class="256M", window="24h"}', values: 510x60}
      - {series: 'headroom_sessions{app="shop", device_class="256M", window="24h"}', values: 1000x60}
      - {series: 'headroom_sessions{app="shop", device_class="256M", window="7d"}', values: 7000x60}
      # Too few.
      - {series: 'headroom_oom_reports{app="shop", device_class="384M", window="1h"}', values: 5x60}
      - {series: 'headroom_oom_reports{app="shop", device_class="384M", window="24h"}', values: 5x60}
      - {series: 'headroom_sessions{app="shop", device_class="384M", window="24h"}', values: 1000x60}
      - {series: 'headroom_sessions{app="shop", device_class="384M", window="7d"}', values: 7000x60}
      # No history.
      - {series: 'headroom_oom_reports{app="shop", device_class="512M", window="1h"}', values: 50x60}
      - {series: 'headroom_oom_reports{app="shop", device_class="512M", window="24h"}', values: 50x60}
      - {series: 'headroom_sessions{app="shop", device_class="512M", window="24h"}', values: 1000x60}
      - {series: 'headroom_sessions{app="shop", device_class="512M", window="7d"}', values: 1000x60}
    alert_rule_test:
      - eval_time: 10m
        alertname: HeadroomOomSpike
        exp_alerts:
          - exp_labels: {severity: critical, app: shop, device_class: 192M, window: 1h}
            exp_annotations:
              summary: "shop: 50 OOMs arrived from 192M devices in the last hour"
              description: That is over four times the day's hourly mean. Look for a release, a flag or content that just changed.

  - name: sessions peak near their limit
    interval: 1m
    input_series:
      - {series: 'headroom_session_peak_over80_ratio{app="shop", device_class="192M", window="24h"}', values: 0.25x60}
      - {series: 'headroom_session_peaks{app="shop", device_class="192M", window="24h"}', values: 400x60}
      - {series: 'headroom_session_peak_over80_ratio{app="shop", device_class="256M", window="24h"}', values: 0.05x60}
      - {series: 'headroom_session_peaks{app="shop", device_class="256M", window="24h"}', values: 4000x60}
      # Too few.
      - {series: 'headroom_session_peak_over80_ratio{app="shop", device_class="128M", window="24h"}', values: 1x60}
      - {series: 'headroom_session_peaks{app="shop", device_class="128M", window="24h"}', values: 3x60}
    alert_rule_test:
      - eval_time: 35m
        alertname: HeadroomHeapNearLimit
        exp_alerts:
          - exp_labels: {severity: warning, app: shop, device_class: 192M, window: 24h}
            exp_annotations:
              summary: "shop: 25% of the last day's 192M sessions peaked above 80% of their heap limit"
              description: Collections get frequent there, and one large allocation is fatal. Trim caches at that mark.

  - name: leaks are new or come back
    interval: 1m
    input_series:
      # Resolved after 20 minutes.
      - {series: 'headroom_flagged_leak_sessions{app="shop", app_version="2.0", state="new", signature="aa", leaking_class="Feed"}', values: 3x20 stale}
      - {series: 'headroom_flagged_leak_sessions{app="shop", app_version="2.0", state="regressed", signature="bb", leaking_class="Feed"}', values: 4x60}
      # Too few.
      - {series: 'headroom_flagged_leak_sessions{app="shop", app_version="2.0", state="new", signature="cc", leaking_class="Feed"}', values: 2x60}
      - {series: 'headroom_flagged_leak_sessions{app="shop", app_version="2.0", state="regressed", signature="dd", leaking_class="Feed"}', values: 1x60}
    alert_rule_test:
      - eval_time: 10m
        alertname: HeadroomNewLeak
        exp_alerts:
          - exp_labels: {severity: warning, app: shop, app_version: "2.0", state: new, signature: aa, leaking_class: Feed}
            exp_annotations:
              summary: "shop 2.0: a new leak of Feed, in 3 sessions"
              description: Its signature is aa. The alert ends when it is resolved or ignored, or is a week old.
      - {eval_time: 25m, alertname: HeadroomNewLeak, exp_alerts: []}
      - eval_time: 10m
        alertname: HeadroomLeakRegressed
        exp_alerts:
          - exp_labels: {severity: warning, app: shop, app_version: "2.0", state: regressed, signature: bb, leaking_class: Feed}
            exp_annotations:
              summary: "shop 2.0: the resolved leak of Feed is back"
              description: Its signature is bb. The alert ends when its status is set again.

  - name: posts fail or are refused
    interval: 1m
    input_series:
      - {series: 'headroom_ingest_requests_total{namespace="failing", pod="a", status="200"}', values: 0+90x60}
      - {series: 'headroom_ingest_requests_total{namespace="failing", pod="b", status="503"}', values: 0+10x60}
      - {series: 'headroom_ingest_requests_total{namespace="refusing", pod="a", status="200"}', values: 0+80x60}
      - {series: 'headroom_ingest_requests_total{namespace="refusing", pod="a", status="401"}', values: 0+20x60}
      # A small share.
      - {series: 'headroom_ingest_requests_total{namespace="busy", pod="a", status="200"}', values: 0+10000x60}
      - {series: 'headroom_ingest_requests_total{namespace="busy", pod="a", status="503"}', values: 0+10x60}
      - {series: 'headroom_ingest_requests_total{namespace="busy", pod="a", status="400"}', values: 0+10x60}
      # A small number.
      - {series: 'headroom_ingest_requests_total{namespace="idle", pod="a", status="503"}', values: 0+1x60}
      - {series: 'headroom_ingest_requests_total{namespace="idle", pod="a", status="401"}', values: 0+1x60}
    alert_rule_test:
      - eval_time: 20m
        alertname: HeadroomIngestFailing
        exp_alerts:
          - exp_labels: {severity: critical, namespace: failing}
            exp_annotations:
              summary: "Headroom turns away 10% of posts"
              description: Devices will retry. A 503 means database trouble or overload, and a 429 an app's rate limit.
      - eval_time: 40m
        alertname: HeadroomIngestRefusing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: refusing}
            exp_annotations:
              summary: "Headroom refuses 20% of posts for good"
              description: Devices drop these batches. A 401 means an unknown or revoked key, and a 400 a client's mistake.

  - name: rollups lag
    interval: 1m
    input_series:
      # Both replicas see the same queue.
      - {series: 'headroom_rollup_lag_seconds{namespace="stuck", pod="a"}', values: 120x60}
      - {series: 'headroom_rollup_lag_seconds{namespace="stuck", pod="b"}', values: 120x60}
      # A burst that passes.
      - {series: 'headroom_rollup_lag_seconds{namespace="burst", pod="a"}', values: 0x6 90 150 30 0x10}
    alert_rule_test:
      - eval_time: 10m
        alertname: HeadroomRollupLagging
        exp_alerts:
          - exp_labels: {severity: warning, namespace: stuck}
            exp_annotations:
              summary: "Headroom's reports are 2m 0s behind"
              description: No data is lost. Look at the database's load, and for "Rollup failed" in the log.

  - name: scrapes fail
    interval: 1m
    input_series:
      - {series: 'up{job="headroom-fleet"}', values: 1x10 0x20}
      - {series: 'up{job="headroom"}', values: 1x60}
      - {series: 'up{job="other"}', values: 0x60}
    alert_rule_test:
      - {eval_time: 12m, alertname: HeadroomScrapeFailing, exp_alerts: []}
      - eval_time: 20m
        alertname: HeadroomScrapeFailing
        exp_alerts:
          - exp_labels: {severity: critical, job: headroom-fleet}
            exp_annotations:
              summary: "Prometheus cannot scrape the job headroom-fleet"
              description: Headroom or its database is down, or the read token is wrong. The other alerts are blind meanwhile.

  - name: expiry is held on one replica
    interval: 1m
    input_series:
      - {series: 'headroom_expiry_held{namespace="a", pod="1"}', values: 1x30}
      - {series: 'headroom_expiry_held{namespace="a", pod="2"}', values: 0x30}
      # A clock that was set right soon after the start.
      - {series: 'headroom_expiry_held{namespace="b", pod="1"}', values: 1x2 0x30}
    alert_rule_test:
      - eval_time: 12m
        alertname: HeadroomExpiryHeld
        exp_alerts:
          - exp_labels: {severity: critical, namespace: a}
            exp_annotations:
              summary: A jump of the clock or a lowered retention is about to delete history
              description: Headroom keeps it for seven days of running. GET /api/v1/retention shows what would go.

  - name: a disk is nearly full, or fills fast
    interval: 1m
    input_series:
      - {series: 'headroom_database_disk_capacity_bytes{instance="full"}', values: 20480x60}
      - {series: 'headroom_database_disk_free_bytes{instance="full"}', values: 1024x60}
      - {series: 'headroom_database_disk_capacity_bytes{instance="filling"}', values: 20480x60}
      - {series: 'headroom_database_disk_free_bytes{instance="filling"}', values: 8592-10x60}
      - {series: 'headroom_database_disk_capacity_bytes{instance="steady"}', values: 20480x60}
      - {series: 'headroom_database_disk_free_bytes{instance="steady"}', values: 8592-1x60}
    alert_rule_test:
      - eval_time: 40m
        alertname: HeadroomDiskFilling
        exp_alerts:
          - exp_labels: {severity: critical, instance: full}
            exp_annotations:
              summary: The embedded database's disk has 1kiB left
              description: It is nine tenths full, or will be full within two days. Ingest stops then. Add room, or lower retention.
          - exp_labels: {severity: critical, instance: filling}
            exp_annotations:
              summary: The embedded database's disk has 8kiB left
              description: It is nine tenths full, or will be full within two days. Ingest stops then. Add room, or lower retention.

  - name: the database doubles in a day
    interval: 5m
    input_series:
      - {series: 'headroom_database_size_bytes{namespace="flooded"}', values: 5368709120x280 21474836480x30}
      - {series: 'headroom_database_size_bytes{namespace="new"}', values: 10000000x280 900000000x30}
      - {series: 'headroom_database_size_bytes{namespace="large"}', values: 50000000000+10000000x310}
    alert_rule_test:
      - eval_time: 25h
        alertname: HeadroomDatabaseGrowing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: flooded}
            exp_annotations:
              summary: Headroom's database has doubled in a day, to 20GiB
              description: Look for an app that sends far more than usual, and at the room that the database's disk has left.

  - name: an app's gauges are never fresh
    interval: 1m
    input_series:
      - {series: 'headroom_gauges_stale{app="huge"}', values: 1x30}
      - {series: 'headroom_gauges_stale{app="shop"}', values: 1x9 0 1x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: HeadroomGaugesStale
        exp_alerts:
          - exp_labels: {severity: warning, app: huge}
            exp_annotations:
              summary: "huge: its gauges are late or missing"
              description: Its reports are slow or fail, so its alerts may be too. Look for "could not be read" in the log.

  - name: one app's text is dropped
    interval: 1m
    input_series:
      - {series: 'headroom_text_dropped_bytes_total{app="flooded"}', values: 0x10 65536x10}
      - {series: 'headroom_text_dropped_bytes_total{app="quiet"}', values: 0x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: HeadroomTextDropped
        exp_alerts:
          - exp_labels: {severity: warning, app: flooded}
            exp_annotations:
              summary: flooded is past its daily budget for stacks and traces
              description: Its deaths and leaks still count, without new text. Look for a flood, or raise headroom.text.daily-budget.

  - name: no pod is left to scrape
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x60}
    alert_rule_test:
      - eval_time: 10m
        alertname: HeadroomScrapeFailing
        exp_alerts:
          - exp_labels: {severity: critical, job: headroom-fleet}
            exp_annotations:
              summary: "Prometheus cannot scrape the job headroom-fleet"
              description: Headroom or its database is down, or the read token is wrong. The other alerts are blind meanwhile.

  - name: processes are killed for memory
    interval: 1m
    input_series:
      - {series: 'headroom_process_kill_ratio{app="shop", process="player", window="24h"}', values: 0.25x60}
      - {series: 'headroom_process_killed_sessions{app="shop", process="player", window="24h"}', values: 20x60}
      # Many, but a small share.
      - {series: 'headroom_process_kill_ratio{app="shop", process="main", window="24h"}', values: 0.002x60}
      - {series: 'headroom_process_killed_sessions{app="shop", process="main", window="24h"}', values: 200x60}
      # A large share of a few.
      - {series: 'headroom_process_kill_ratio{app="shop", process="rare", window="24h"}', values: 0.5x60}
      - {series: 'headroom_process_killed_sessions{app="shop", process="rare", window="24h"}', values: 3x60}
      - {series: 'headroom_exit_sessions{app="shop", process="sync", reason="low_memory", state="background", window="24h"}', values: 25x60}
      - {series: 'headroom_exit_sessions{app="shop", process="sync", reason="exit_self", state="background", window="24h"}', values: 75x60}
      # Cached processes are reclaimed all day.
      - {series: 'headroom_exit_sessions{app="shop", process="main", reason="low_memory", state="cached", window="24h"}', values: 9000x60}
      - {series: 'headroom_exit_sessions{app="shop", process="main", reason="low_memory", state="background", window="24h"}', values: 100x60}
    alert_rule_test:
      - eval_time: 20m
        alertname: HeadroomKillRateHigh
        exp_alerts:
          - exp_labels: {severity: warning, app: shop, process: player, window: 24h}
            exp_annotations:
              summary: "shop: the system killed 25% of the last day's sessions of the process player for memory"
              description: They were in use, or the memory limiter ended them. No OutOfMemoryError is thrown, so crash tools miss these.
      - eval_time: 20m
        alertname: HeadroomBackgroundKillsHigh
        exp_alerts:
          - exp_labels: {severity: warning, app: shop, process: sync}
            exp_annotations:
              summary: "shop: 25% of the last day's exits of the process sync were kills for memory during background work"
              description: That work is lost or done again. Make the process smaller while it runs out of sight.

  - name: a limit of Play's is near, and a cap is full
    interval: 1m
    input_series:
      - {series: 'headroom_play_limit_ratio{app="shop", ram_tier="4G", state="background", window="28d"}', values: 0.95x60}
      - {series: 'headroom_play_snapshots{app="shop", ram_tier="4G", state="background", window="28d"}', values: 5000x60}
      - {series: 'headroom_play_limit_ratio{app="shop", ram_tier="4G", state="foreground", window="28d"}', values: 0.5x60}
      - {series: 'headroom_play_snapshots{app="shop", ram_tier="4G", state="foreground", window="28d"}', values: 5000x60}
      # A few phones.
      - {series: 'headroom_play_limit_ratio{app="shop", ram_tier="16G", state="service", window="28d"}', values: 1.2x60}
      - {series: 'headroom_play_snapshots{app="shop", ram_tier="16G", state="service", window="28d"}', values: 150x60}
      - {series: 'headroom_cap_full{app="shop", dimension="appVersion"}', values: 1x60}
      - {series: 'headroom_cap_full{app="shop", dimension="model"}', values: 0x60}
    alert_rule_test:
      - eval_time: 40m
        alertname: HeadroomPlayLimitNear
        exp_alerts:
          - exp_labels: {severity: warning, app: shop, ram_tier: 4G, state: background, window: 28d}
            exp_annotations:
              summary: "shop: anonymous memory is at 95% of Google Play's limit for 4G devices in the background state"
              description: This is an estimate of the p90 over 28 days. Headroom's page on Play's limits shows it by version.
      - eval_time: 20m
        alertname: HeadroomCapFull
        exp_alerts:
          - exp_labels: {severity: info, app: shop, dimension: appVersion}
            exp_annotations:
              summary: shop sent more values of appVersion today than the rollups keep
              description: The rarest count as other, and those with traffic are kept. Look for junk, or for an id that is sent as a name.
