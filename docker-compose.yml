# docker compose up --build
# docker compose exec api cat /data/admin-token
name: keywell

x-keywell: &keywell
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgres://postgres@/postgres?host=/run/postgresql
    BASE_URL: ${BASE_URL:-http://localhost:3000}
    KGS_ADDRESS: kgs:50051
  volumes:
    - data:/data # where the first start creates the tokens
    - socket:/run/postgresql
  depends_on:
    postgres:
      condition: service_healthy

services:
  # It has no network, and so needs no password: the only way in is the socket that it shares.
  postgres:
    image: postgres:18
    restart: unless-stopped
    network_mode: none
    shm_size: 256m
    environment:
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres:/var/lib/postgresql
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, because the image's set-up runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 2s
      retries: 30

  kgs:
    <<: *keywell
    command: kgs
    ports:
      - 127.0.0.1:50051:50051

  api:
    <<: *keywell
    command: api
    ports:
      - 127.0.0.1:3000:3000

volumes:
  postgres:
  socket:
  data:
