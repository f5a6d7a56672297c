# A Prometheus that watches one daemon: prometheus --config.file=prometheus.yaml
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [prometheus-rules.yaml]

scrape_configs:
  - job_name: picket                # the rules know the daemon by this name
    static_configs:
      - targets: ["127.0.0.1:7421"] # its `http` address
    # If the daemon has tokens, one that can `admin`:
    # authorization: {credentials_file: /etc/prometheus/picket.token}
    # If it has `tls`:
    # scheme: https
