global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: keywell-api
    static_configs:
      - targets: [api-1:9464, api-2:9464]
  - job_name: keywell-kgs
    static_configs:
      - targets: [kgs-1:9464, kgs-2:9464]
  - job_name: keywell-worker
    static_configs:
      - targets: [worker:9464]
