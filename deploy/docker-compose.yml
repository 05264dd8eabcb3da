# The production shape. docs/deployment.md says how to make the .env file that it needs.
name: keywell-production

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # which rotates, unlike the default

x-keywell: &keywell
  <<: *service
  build: ..
  stop_grace_period: 30s
  depends_on:
    postgres:
      condition: service_healthy

x-settings: &settings
  DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:?}@postgres:5432/postgres
  ADMIN_TOKEN: ${ADMIN_TOKEN:?}
  KGS_TOKEN: ${KGS_TOKEN:?}
  METRICS_PORT: 9464

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?}@redis:6379

x-health: &health
  interval: 10s
  timeout: 5s
  start_period: 60s

x-api: &api
  <<: *keywell
  command: api
  environment:
    <<: *settings
    BASE_URL: ${BASE_URL:?}
    KGS_ADDRESS: kgs-1:50051,kgs-2:50051
    REDIS_URL: *redis-url
    CLICK_QUEUE_URL: *redis-url
    TRUSTED_PROXIES: 172.29.84.10
    EDGE_CACHE_SECONDS: ${EDGE_CACHE_SECONDS:-0}
  healthcheck:
    <<: *health
    test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

x-kgs: &kgs
  <<: *keywell
  command: kgs
  environment: *settings
  healthcheck:
    <<: *health
    test: [CMD, keywell, pools, status]

services:
  nginx:
    <<: *service
    image: nginx:1.28
    user: nginx
    ports:
      - ${HTTP_HOST:-127.0.0.1}:${HTTP_PORT:-8080}:8080
      - 127.0.0.1:8081:8081 # Grafana
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
    networks:
      default:
        ipv4_address: 172.29.84.10
    depends_on: [api-1, api-2]
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, 'http://127.0.0.1:8080/healthz']

  api-1:
    <<: *api
    volumes: [api-1:/data]
    networks:
      default:
        ipv4_address: 172.29.84.11

  api-2:
    <<: *api
    volumes: [api-2:/data]
    networks:
      default:
        ipv4_address: 172.29.84.12

  kgs-1:
    <<: *kgs
    volumes: [kgs-1:/data]
    ports:
      - ${GRPC_HOST:-127.0.0.1}:50051:50051

  kgs-2:
    <<: *kgs
    volumes: [kgs-2:/data]
    ports:
      - ${GRPC_HOST:-127.0.0.1}:50052:50051

  worker:
    <<: *keywell
    command: worker
    environment:
      <<: *settings
      CLICK_QUEUE_URL: *redis-url
    healthcheck:
      <<: *health
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:9464/metrics').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  postgres:
    <<: *service
    image: postgres:18
    shm_size: 256m
    stop_grace_period: 60s
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      # Over TCP, because the image's set-up runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --dbname, 'postgres://postgres@127.0.0.1:5432']
      interval: 2s
      start_period: 60s

  # Cache entries have a lifetime and the stream of clicks has none, so volatile-lru evicts only the former.
  redis:
    <<: *service
    image: redis:8
    command: >-
      redis-server --requirepass ${REDIS_PASSWORD:?} --appendonly yes
      --maxmemory ${REDIS_MEMORY:-1gb} --maxmemory-policy volatile-lru
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    volumes: [redis:/data]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, -u, 'redis://127.0.0.1:6379', ping]

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    command: --config.file=/etc/prometheus/prometheus.yml --storage.tsdb.path=/prometheus
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:9090/-/ready']

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:12.2.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?}
      GF_SERVER_ROOT_URL: http://localhost:8081
      GF_LIVE_MAX_CONNECTIONS: 0 # nginx passes no WebSocket on
    volumes:
      - ./grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - grafana:/var/lib/grafana
    networks:
      default:
        ipv4_address: 172.29.84.21
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:3000/api/health']

# nginx looks a name up only at its start, and won't start without it, so it is given addresses that stay.
networks:
  default:
    ipam:
      config:
        - subnet: 172.29.84.0/24
          gateway: 172.29.84.1
          ip_range: 172.29.84.128/25

volumes:
  api-1:
  api-2:
  kgs-1:
  kgs-2:
  postgres:
  redis:
  prometheus:
  grafana:
