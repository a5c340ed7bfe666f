groups:
  - name: dwell
    rules:
      - alert: DwellRegression
        expr: max by (service) (dwell_finding{code="regression", severity!="low"})
        labels: {severity: warning}
        annotations:
          summary: "The last deploy of {{ $labels.service }} made it worse. dwell compare names the cause."
      - alert: DwellHighFinding
        expr: max by (service, code) (dwell_finding{code!="regression", severity="high"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} is held back by {{ $labels.code }}. dwell diagnose names the place."
      - alert: DwellSlowRequests
        expr: >-
          sum by (service, cause) (rate(dwell_slow_requests_total[5m]))
          / on (service) group_left sum by (service) (rate(dwell_request_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of the requests of {{ $labels.service }} are slow, with the cause {{ $labels.cause }}."
      - alert: DwellSlowEndpoint
        expr: histogram_quantile(0.99, sum by (service, endpoint, le) (rate(dwell_request_duration_seconds_bucket[5m]))) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The p99 of {{ $labels.endpoint }} in {{ $labels.service }} is over 2.5 s."
      - alert: DwellRefusesBatches
        expr: sum by (reason) (rate(dwell_server_refused_batches_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Dwell refuses batches: {{ $labels.reason }}."
      - alert: DwellDown
        expr: up{job="dwell"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The Dwell server {{ $labels.instance }} does not answer."
