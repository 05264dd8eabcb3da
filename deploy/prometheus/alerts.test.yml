# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: nothing fires for a low pool, a new pool, callers' mistakes or a blip
    interval: 1m
    input_series:
      - { series: 'up{job="keywell-api", instance="a"}', values: 1x10 0 0 1x20 }
      - { series: 'up{job="keywell-api", instance="b"}', values: 1x30 }
      - { series: 'keywell_http_requests_total{route="/:code", status="302"}', values: 0+100000x30 }
      - { series: 'keywell_http_requests_total{route="/:code", status="404"}', values: 0+100000x30 }
      - { series: 'keywell_http_requests_total{route="/:code", status="503"}', values: 0+10x30 }
      - { series: 'keywell_http_requests_total{route="/api/shorten", status="429"}', values: 0+100x30 }
      - { series: 'keywell_http_requests_total{route="/readyz", status="503"}', values: 0+100x30 }
      - {
          series: 'keywell_http_request_duration_seconds_bucket{route="/:code", le="0.025"}',
          values: 0+100x30,
        }
      - {
          series: 'keywell_http_request_duration_seconds_bucket{route="/:code", le="+Inf"}',
          values: 0+100x30,
        }
      - {
          series: 'keywell_kgs_rpc_duration_seconds_count{method="LeaseKeys", outcome="rate_limited"}',
          values: 0+100x30,
        }
      - {
          series: 'keywell_kgs_rpc_duration_seconds_count{method="LeaseKeys", outcome="database_unavailable"}',
          values: 0x10 5x20,
        }
      - { series: 'keywell_kgs_pool_keys{pool="low", state="unused"}', values: 0x30 }
      - { series: 'keywell_kgs_pool_paused{pool="low"}', values: 0x30 }
      - { series: 'keywell_kgs_pool_used_ratio{pool="low"}', values: 0.5x30 }
      - { series: 'keywell_kgs_pool_seconds_until_exhausted{pool="low"}', values: 2678400x30 }
      - { series: 'keywell_kgs_pool_used_ratio{pool="new"}', values: 0.001x30 }
      - { series: 'keywell_kgs_pool_seconds_until_exhausted{pool="new"}', values: 3600x30 }
      - { series: 'keywell_key_buffer_keys{pool="low"}', values: 500x10 0 500x20 }
      - { series: 'keywell_change_feed_age_seconds', values: 0.2x30 }
      - { series: 'keywell_database_connections{state="busy"}', values: 10x30 }
      - { series: 'keywell_database_connections{state="waiting"}', values: 0x30 }
      - { series: 'keywell_replicas{state="usable"}', values: 2x30 }
      - { series: 'keywell_replicas{state="passed_over"}', values: 0x30 }
      - { series: 'keywell_redis_up', values: 1x10 0 1x20 }
      - { series: 'keywell_click_backlog_age_seconds{stage="log"}', values: 30x30 }
      - { series: 'keywell_clicks_dropped_total{what="detail"}', values: 7x30 }
    promql_expr_test:
      # Every alert that has fired so far, so each case also shows that no other did.
      - &fired
        expr: group by (alertname, severity) (max_over_time(ALERTS{alertstate="firing"}[30m]))
        eval_time: 30m
        exp_samples: []

  - name: one dead API is a ticket
    interval: 1m
    input_series:
      - { series: 'up{job="keywell-api", instance="a"}', values: 0x30 }
      - { series: 'up{job="keywell-api", instance="b"}', values: 1x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellInstanceDown", severity="ticket"}', value: 1 }

  - name: the last dead KGS is a page
    interval: 1m
    input_series:
      - { series: 'up{job="keywell-kgs", instance="a"}', values: 0x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellInstanceDown", severity="ticket"}', value: 1 }
          - { labels: '{alertname="KeywellPartDown", severity="page"}', value: 1 }

  - name: one redirect in 500 fails
    interval: 1m
    input_series:
      - { series: 'keywell_http_requests_total{route="/:code", status="302"}', values: 0+499x30 }
      - { series: 'keywell_http_requests_total{route="/:code", status="503"}', values: 0+1x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellRedirectsFailing", severity="page"}', value: 1 }

  - name: one redirect in 20 is slow
    interval: 1m
    input_series:
      - { series: 'keywell_http_request_duration_seconds_bucket{route="/:code", le="0.1"}', values: 0+95x30 }
      - { series: 'keywell_http_request_duration_seconds_bucket{route="/:code", le="0.5"}', values: 0+100x30 }
      - {
          series: 'keywell_http_request_duration_seconds_bucket{route="/:code", le="+Inf"}',
          values: 0+100x30,
        }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellRedirectsSlow", severity="ticket"}', value: 1 }

  - name: creates fail among many good redirects
    interval: 1m
    input_series:
      - { series: 'keywell_http_requests_total{route="/:code", status="302"}', values: 0+100000x30 }
      - { series: 'keywell_http_requests_total{route="/api/shorten", status="503"}', values: 0+10x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellApiFailing", severity="page"}', value: 1 }

  - name: an instance has lost the primary
    interval: 1m
    input_series:
      - { series: 'keywell_change_feed_age_seconds', values: 0+60x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellChangesNotFollowed", severity="page"}', value: 1 }

  - name: leases keep failing
    interval: 1m
    input_series:
      - {
          series: 'keywell_kgs_rpc_duration_seconds_count{method="LeaseKeys", outcome="database_unavailable"}',
          values: 0+5x30,
        }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellLeasesFailing", severity="page"}', value: 1 }

  - name: an API has no keys
    interval: 1m
    input_series:
      - { series: 'keywell_key_buffer_keys{pool="default"}', values: 0x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellOutOfKeys", severity="page"}', value: 1 }

  - name: a pool is paused
    interval: 1m
    input_series:
      - { series: 'keywell_kgs_pool_paused{pool="coupons"}', values: 1x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellPoolPaused", severity="page"}', value: 1 }

  - name: a pool has 29 days left
    interval: 1m
    input_series:
      - { series: 'keywell_kgs_pool_used_ratio{pool="coupons"}', values: 0.5x30 }
      - { series: 'keywell_kgs_pool_seconds_until_exhausted{pool="coupons"}', values: 2505600x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellPoolRunningOut", severity="page"}', value: 1 }

  - name: queries wait for connections
    interval: 1m
    input_series:
      - { series: 'keywell_database_connections{state="waiting"}', values: 3x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellDatabasePoolFull", severity="ticket"}', value: 1 }

  - name: a replica is passed over
    interval: 1m
    input_series:
      - { series: 'keywell_replicas{state="passed_over"}', values: 1x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellReplicaPassedOver", severity="ticket"}', value: 1 }

  - name: one instance has lost Redis
    interval: 1m
    input_series:
      - { series: 'keywell_redis_up{instance="a"}', values: 0x30 }
      - { series: 'keywell_redis_up{instance="b"}', values: 1x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellRedisDown", severity="ticket"}', value: 1 }

  - name: no worker takes clicks
    interval: 1m
    input_series:
      - { series: 'keywell_click_backlog_age_seconds{stage="queue"}', values: 0+60x30 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellClicksDelayed", severity="ticket"}', value: 1 }

  - name: clicks were dropped
    interval: 1m
    input_series:
      - { series: 'keywell_clicks_dropped_total{what="click"}', values: 0x25 100x5 }
    promql_expr_test:
      - <<: *fired
        exp_samples:
          - { labels: '{alertname="KeywellClicksDropped", severity="ticket"}', value: 1 }
