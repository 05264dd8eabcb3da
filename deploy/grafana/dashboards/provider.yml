apiVersion: 1
providers:
  - name: Keywell
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
