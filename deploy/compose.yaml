# A whole casino on one machine. docs/operate/production.md has the steps, and makes the .env that this reads.
name: pitbook

x-settings: &settings
  DATABASE_URL: postgres://pitbook:${SERVING_PASSWORD:?}@database/pitbook
  CELERY_BROKER_URL: redis://broker:6379/0
  PITBOOK_SECRET_KEY: ${PITBOOK_SECRET_KEY:?}
  PITBOOK_PIN_PEPPER: ${PITBOOK_PIN_PEPPER:?}
  PITBOOK_ALLOWED_HOSTS: ${SITE_NAME:?}
  PITBOOK_TLS_PROXY: &front 172.30.117.0/24
  # Passed on if .env has them.
  PITBOOK_WORKERS:
  PITBOOK_IDLE_MINUTES:
  PITBOOK_REQUESTS_A_MINUTE:
  PITBOOK_BACKUP_DIR:
  PITBOOK_BACKUPS_KEPT:
  PITBOOK_MAIL_SERVER:
  PITBOOK_MAIL_FROM:
  PITBOOK_SILENCE_SECONDS:
  PITBOOK_LOG_FORMAT:

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

# For web, which `up` builds, and owner, which `run` builds. Two services must not build one image at once.
x-built: &built
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  pull_policy: build

x-pitbook: &pitbook
  <<: *service
  image: pitbook
  pull_policy: never
  init: true
  cap_drop: [ALL]
  environment: *settings
  networks: [back, outside]
  volumes:
    - home:/var/lib/pitbook
    # Folders of this machine that .env names, each at the same path. An empty volume stands in for none.
    - ${PITBOOK_BACKUP_DIR:-unused}:${PITBOOK_BACKUP_DIR:-/unused/backups}
    - ${SECOND_COPY_DIR:-unused}:${SECOND_COPY_DIR:-/unused/second-copy}
  depends_on:
    database:
      condition: service_healthy

services:
  proxy:
    <<: *service
    image: caddy:2
    ports: ["80:80", "443:443"]
    environment:
      SITE_NAME: ${SITE_NAME:?}
      UPSTREAM: web:8000
    networks: [front]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    <<: [*built, *pitbook]
    networks: [front, back]
    # Longer than gunicorn gives the requests in hand.
    stop_grace_period: 40s
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *pitbook
    command: [celery, --quiet, -A, casino.celery, worker]

  beat:
    <<: *pitbook
    # This scheduler ends a beat that hangs, so that it is restarted.
    command: [celery, --quiet, -A, casino.celery, beat, --scheduler, "casino.scheduling:SupervisedScheduler"]
    networks: [back]
    volumes: []

  # Migrates and restores: docker compose run --rm owner manage migrate
  owner:
    <<: [*built, *pitbook]
    profiles: [owner]
    restart: "no"
    entrypoint: [pitbook]
    environment:
      <<: *settings
      DATABASE_URL: postgres://owner:${OWNER_PASSWORD:?}@database/pitbook
      PITBOOK_DATABASE_ROLE: pitbook

  database:
    <<: *service
    image: postgres:15
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      OWNER_PASSWORD: ${OWNER_PASSWORD:?}
      SERVING_PASSWORD: ${SERVING_PASSWORD:?}
    # Otherwise its log quotes a statement or a row that it refuses.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    networks: [back]
    shm_size: 256mb
    volumes:
      - ./roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, on which it does not listen until roles.sql has run.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 5s
      start_period: 60s

  broker:
    <<: *service
    image: redis:7.2
    # Nothing in the queue needs to outlive it.
    command: [redis-server, --save, ""]
    networks: [back]

networks:
  front:
    ipam:
      config:
        - subnet: *front
  back:
    internal: true
  # For the second copy and for mail.
  outside:

volumes:
  certificates:
  database:
  home:
  unused:
