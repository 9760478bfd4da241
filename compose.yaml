# Thumbnote on PostgreSQL and Redis. docs/deployment.md shows how to write the .env file.
name: thumbnote

x-thumbnote: &thumbnote
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env # Any other setting goes there too.
  environment:
    THUMBNOTE_DATABASE_URL: postgresql://thumbnote@postgres/thumbnote
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    THUMBNOTE_BROKER_URL: redis://redis
    THUMBNOTE_PUBLIC_KEY: ${THUMBNOTE_PUBLIC_KEY:?}
    THUMBNOTE_PRIVATE_KEY: ${THUMBNOTE_PRIVATE_KEY:?}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  server:
    <<: *thumbnote
    command: serve --host 0.0.0.0 --workers 2
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *thumbnote
    command: worker
    healthcheck:
      disable: true # It serves no HTTP.

  postgres:
    # A new major version cannot open this volume: it needs a dump and a restore.
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: thumbnote
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username thumbnote
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    restart: unless-stopped
    command: ["redis-server", "--save", ""] # Messages only notify workers: no persistence.

volumes:
  postgres:
