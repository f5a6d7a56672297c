# Alerts about the daemon itself. `critical` means that alarms are being missed now.
groups:
  - name: picket
    rules:
      - alert: PicketDown
        expr: up{job="picket"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Picket cannot be scraped. Check that it runs, and the scraper's token.

      - alert: PicketCannotStore
        expr: picket_storage_up == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Picket cannot store events and refuses positions. Check its disk.

      - alert: PicketNoWorldOnline
        expr: picket_worlds_online == 0 and max_over_time(picket_worlds_online[1d]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No game is reporting to Picket any more.

      - alert: PicketReloadFailed
        expr: picket_last_reload_successful == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Picket's files have errors, and it would not start again. Run picket check.

      - alert: PicketRejectsRows
        expr: rate(picket_rejected_rows_total[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Picket keeps rejecting rows ({{ $labels.cause }}). Those entities are not watched.

      - alert: PicketRefusesRequests
        expr: rate(picket_refusals_total[2m]) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Picket keeps refusing requests with {{ $labels.code }}.

      - alert: PicketNearLimit
        expr: picket_limit_used_ratio > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Picket uses over 90% of its limit on {{ $labels.limit }}.

      - alert: PicketTokenNearShare
        expr: picket_token_used_ratio > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Token {{ $labels.token }} uses over 90% of its share of {{ $labels.limit }}.

      - alert: PicketSlowCommits
        expr: histogram_quantile(0.99, rate(picket_commit_seconds_bucket[5m])) > 0.3
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Picket's disk is slow, and alarms wait for it.

      - alert: PicketSubscriberLagging
        expr: picket_subscriber_lag_events > 10000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A subscriber is over 10,000 events behind.

      - alert: PicketSubscriberDropped
        expr: increase(picket_subscriber_disconnections_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A subscriber fell behind what Picket keeps, and has missed events.

      # By its backlog rather than its failures, for a webhook that has given up fails no more.
      - alert: PicketWebhookBehind
        expr: picket_webhook_backlog_events > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Webhook {{ $labels.webhook }} has had events waiting for ten minutes.

      - alert: PicketCutOffFromFleet
        expr: picket_fleet_connected == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Picket cannot reach NATS. It refuses edits, and its events miss the fleet's stream.

      - alert: PicketRelayBehind
        expr: picket_fleet_backlog_events > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1,000 events are waiting for the fleet's stream.

      - alert: PicketNodeSilent
        expr: picket_fleet_nodes_silent > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Another node of the fleet has stopped reporting. Run picket status.
