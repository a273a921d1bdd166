# PostgreSQL, the bots and two more workers. Put POSTGRES_PASSWORD (letters and digits) in .env beside the tokens.
x-database-url: &database-url postgresql://syllabot:${POSTGRES_PASSWORD:?Set it in .env}@postgres/syllabot

x-syllabot: &syllabot
  build: .
  env_file: .env
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  extra_hosts:
    - host.docker.internal:host-gateway  # for a model server on the host; Linux has no such name otherwise
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
  logging:
    driver: local

services:
  bot:
    <<: *syllabot
    command: run
    environment:
      SYLLABOT_DATABASE_URL: *database-url
      SYLLABOT_HOME: /data
      SYLLABOT_CONSOLE: "1"
      SYLLABOT_CONSOLE_HOST: 0.0.0.0  # of the container; the port is published on the host's loopback only
      SYLLABOT_CONSOLE_PORT: "8765"
      SYLLABOT_TELEGRAM_WEBHOOK_HOST: 0.0.0.0  # likewise, for the host's HTTPS proxy
    ports:
      - 127.0.0.1:8765:8765
      - 127.0.0.1:${SYLLABOT_TELEGRAM_WEBHOOK_PORT:-8443}:${SYLLABOT_TELEGRAM_WEBHOOK_PORT:-8443}
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8765/health')"]
      start_period: 60s

  worker:
    <<: *syllabot
    command: worker
    environment:
      SYLLABOT_DATABASE_URL: *database-url
      SYLLABOT_HOME: /data
    deploy:
      replicas: 2

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: syllabot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=syllabot]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
