# A page is for what users feel, or for what takes weeks of notice. A ticket can wait for the morning.
groups:
  - name: keywell
    rules:
      - alert: KeywellPartDown
        expr: max by (job) (up{job=~"keywell-(api|kgs)"}) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No instance of {{ $labels.job }} answers
          action: Read the last lines of their logs, which name a bad setting or a database that can't be opened.

      - alert: KeywellInstanceDown
        expr: up{job=~"keywell-.+"} == 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $labels.instance }} does not answer'
          action: Read its log and restart it. Other instances carry its load, and clicks wait for a worker.

      - alert: KeywellRedirectsFailing
        expr: >
          sum(rate(keywell_http_requests_total{route="/:code", status=~"5.."}[5m]))
          / sum(rate(keywell_http_requests_total{route="/:code"}[5m])) > 0.001
        for: 2m
        labels: { severity: page }
        annotations:
          summary: '{{ $value | humanizePercentage }} of redirects fail'
          action: Only links in no cache can fail, so check PostgreSQL. Don't restart the APIs, whose caches still serve.

      - alert: KeywellRedirectsSlow
        expr: >
          histogram_quantile(0.99, sum by (le) (rate(keywell_http_request_duration_seconds_bucket{route="/:code"}[5m])))
          > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: One redirect in a hundred takes over 100 ms
          action: If the hit ratio of memory fell, raise LINK_CACHE_MB. If the event loop lags, add instances.

      - alert: KeywellApiFailing
        expr: >
          sum(rate(keywell_http_requests_total{route=~"/api/.+|/shorten", status=~"5.."}[5m]))
          / sum(rate(keywell_http_requests_total{route=~"/api/.+|/shorten"}[5m])) > 0.05
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $value | humanizePercentage }} of REST calls fail'
          action: GET /readyz says whether the database or keys are missing. For a 500, find its request id in the log.

      - alert: KeywellChangesNotFollowed
        expr: keywell_change_feed_age_seconds > 10
        for: 1m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.instance }} may be serving links that were edited or taken down'
          action: If all instances say so, repair or fail over the primary. If one does, take it out of the balancer.

      - alert: KeywellLeasesFailing
        expr: >
          sum by (outcome) (rate(keywell_kgs_rpc_duration_seconds_count{method="LeaseKeys",
          outcome=~"database_unavailable|overloaded|internal|pool_paused|pool_exhausted"}[1m])) > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: Leases fail with {{ $labels.outcome }}
          action: Run "keywell pools status", which says what a pool needs. If it fails too, check the KGS's database.

      # What the KGS can't report, because the calls never reach it.
      - alert: KeywellOutOfKeys
        expr: keywell_key_buffer_keys == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.instance }} has no keys of pool {{ $labels.pool }}'
          action: Check that it reaches KGS_ADDRESS, and that it has the same KGS_TOKEN as the KGS.

      - alert: KeywellPoolPaused
        expr: max by (pool) (keywell_kgs_pool_paused) == 1
        labels: { severity: page }
        annotations:
          summary: Pool {{ $labels.pool }} is paused, since its database went back in time
          action: Run "keywell pools skip N --pool {{ $labels.pool }}", with N above what it leased since the backup.

      # Under 1% used, the rate is that of a new pool's first blocks. A low pool has no alert, as it refills itself.
      - alert: KeywellPoolRunningOut
        expr: >
          min by (pool) (keywell_kgs_pool_seconds_until_exhausted) < 30 * 86400
          and max by (pool) (keywell_kgs_pool_used_ratio) >= 0.01
        for: 15m
        labels: { severity: page }
        annotations:
          summary: Pool {{ $labels.pool }} runs out in {{ $value | humanizeDuration }}
          action: Limit a client that leases too much, or create a pool of longer keys and move the clients there.

      - alert: KeywellDatabasePoolFull
        expr: keywell_database_connections{state="waiting"} > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $labels.instance }} waits for connections to {{ $labels.database }}'
          action: Look in pg_stat_activity for slow queries and locks. If there are none, add instances.

      - alert: KeywellReplicaPassedOver
        expr: max(keywell_replicas{state="passed_over"}) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: A read replica is dead or far behind, and the others or the primary take its reads
          action: Check pg_stat_replication on the primary. Rebuild the replica, or take it out of DATABASE_REPLICA_URLS.

      - alert: KeywellRedisDown
        expr: min(keywell_redis_up) == 0
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: Redis does not answer, so PostgreSQL takes every cache miss and each instance limits rates alone
          action: Restart Redis. Its old contents are safe to keep.

      - alert: KeywellClicksDelayed
        expr: max by (stage) (keywell_click_backlog_age_seconds) > 300
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Clicks have waited {{ $value | humanizeDuration }} in the {{ $labels.stage }}
          action: For memory, check the queue, or without one the clicks' database. For the queue or the log, add workers.

      - alert: KeywellClicksDropped
        expr: sum by (what) (increase(keywell_clicks_dropped_total[10m])) > 0
        labels: { severity: ticket }
        annotations:
          summary: Clicks were dropped ({{ $labels.what }})
          action: Clear the backlog, and raise CLICK_BACKLOG_MB. For set_aside, read {keywell:clicks}:set-aside in Redis.
