rule_files: [alerts.yml]
scrape_configs:
  - job_name: dwell
    scrape_interval: 30s
    # Keeps each agent's own label "instance".
    honor_labels: true
    # With --token-file, a token that may read:
    # authorization: {credentials_file: /etc/prometheus/dwell-token}
    static_configs:
      - targets: ["127.0.0.1:4141"]
