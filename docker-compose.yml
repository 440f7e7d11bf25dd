# Redis, the service and any number of workers; see docs/cluster.md.
#   printf 'REDIS_PASSWORD=%s\nSWEEPLAB_TOKEN=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) > .env
#   docker compose up --build --detach --scale worker=4
name: sweeplab

x-sweeplab: &sweeplab
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    redis: { condition: service_healthy }

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?put a hexadecimal REDIS_PASSWORD in .env}@redis:6379

services:
  redis:
    image: redis:7-bookworm
    user: redis
    restart: unless-stopped
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?put a hexadecimal REDIS_PASSWORD in .env}
      - --maxmemory-policy
      - noeviction
      - --appendonly
      - "yes"
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    ports:
      - ${REDIS_BIND:-127.0.0.1}:6379:6379
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  coordinator:
    <<: *sweeplab
    command: [serve, --host, 0.0.0.0, --port, "8080", --cores, "0"]
    environment:
      SWEEPLAB_DB: /data/sweeplab.db
      SWEEPLAB_REDIS: *redis-url
      SWEEPLAB_TOKEN: ${SWEEPLAB_TOKEN:?put a SWEEPLAB_TOKEN in .env}
    ports:
      - ${SWEEPLAB_BIND:-127.0.0.1}:8080:8080
    volumes:
      - results:/data
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 15s

  worker:
    <<: *sweeplab
    command: [worker, --cores, "${WORKER_CORES:-1}", --health-file, /tmp/alive]
    environment:
      SWEEPLAB_REDIS: *redis-url
    healthcheck:
      test: [CMD-SHELL, "find /tmp/alive -mmin -1 | grep -q ."]
      interval: 15s

volumes:
  redis:
  results:
