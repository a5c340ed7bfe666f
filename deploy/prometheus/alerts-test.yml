# promtool test rules alerts-test.yml
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'dwell_finding{service="shop", code="regression", severity="medium"}', values: 1x20}
      - {series: 'dwell_finding{service="shop", code="lock-contention", severity="high"}', values: 1x20}
      - {series: 'dwell_finding{service="calm", code="hot-spot", severity="low"}', values: 1x20}
      - {series: 'dwell_finding{service="calm", code="regression", severity="low"}', values: 1x20}
      - {series: 'dwell_slow_requests_total{service="shop", cause="lock"}', values: 0+10x20}
      - {series: 'dwell_slow_requests_total{service="shop", cause="io"}', values: 0+1x20}
      - {series: 'dwell_request_duration_seconds_count{service="shop", endpoint="POST /orders"}', values: 0+100x20}
      - {series: 'dwell_request_duration_seconds_bucket{service="shop", endpoint="POST /orders", le="2.5"}', values: 0+90x20}
      - {series: 'dwell_request_duration_seconds_bucket{service="shop", endpoint="POST /orders", le="5.0"}', values: 0+100x20}
      - {series: 'dwell_request_duration_seconds_bucket{service="shop", endpoint="POST /orders", le="+Inf"}', values: 0+100x20}
      - {series: 'dwell_server_refused_batches_total{reason="overload"}', values: 0+1x20}
      - {series: 'dwell_server_refused_batches_total{reason="invalid"}', values: 3x20}
      - {series: 'up{job="dwell", instance="a"}', values: 1x10 0x10}
    alert_rule_test:
      - alertname: DwellRegression
        eval_time: 1m
        exp_alerts:
          - exp_labels: {service: "shop", severity: warning}
            exp_annotations: {summary: "The last deploy of shop made it worse. dwell compare names the cause."}
      - {alertname: DwellHighFinding, eval_time: 4m, exp_alerts: []}
      - alertname: DwellHighFinding
        eval_time: 6m
        exp_alerts:
          - exp_labels: {service: "shop", code: "lock-contention", severity: warning}
            exp_annotations: {summary: "shop is held back by lock-contention. dwell diagnose names the place."}
      - alertname: DwellSlowRequests
        eval_time: 15m
        exp_alerts:
          - exp_labels: {service: "shop", cause: "lock", severity: warning}
            exp_annotations: {summary: "Over 5% of the requests of shop are slow, with the cause lock."}
      - alertname: DwellSlowEndpoint
        eval_time: 15m
        exp_alerts:
          - exp_labels: {service: "shop", endpoint: "POST /orders", severity: warning}
            exp_annotations: {summary: "The p99 of POST /orders in shop is over 2.5 s."}
      - alertname: DwellRefusesBatches
        eval_time: 15m
        exp_alerts:
          - exp_labels: {reason: "overload", severity: warning}
            exp_annotations: {summary: "Dwell refuses batches: overload."}
      - {alertname: DwellDown, eval_time: 12m, exp_alerts: []}
      - alertname: DwellDown
        eval_time: 18m
        exp_alerts:
          - exp_labels: {job: "dwell", instance: "a", severity: critical}
            exp_annotations: {summary: "The Dwell server a does not answer."}
