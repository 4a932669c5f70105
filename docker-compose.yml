# Put POSTGRES_PASSWORD and VALKEY_PASSWORD in a file named .env first: see docs/deployment.md.
name: vicinage

x-vicinage: &vicinage
  build: .
  init: true
  restart: unless-stopped
  environment:
    VICINAGE_DATABASE_URL: postgresql://vicinage:${POSTGRES_PASSWORD:?set it in .env}@postgres/vicinage
    VICINAGE_BROKER_URL: redis://:${VALKEY_PASSWORD:?set it in .env}@valkey:6379/0
    VICINAGE_PUBLIC_URL: ${VICINAGE_PUBLIC_URL:-}
    VICINAGE_CENSUS_KEY: ${VICINAGE_CENSUS_KEY:-}
    # A proxy on the host arrives from the gateway of the network below.
    VICINAGE_TRUSTED_PROXIES: ${VICINAGE_TRUSTED_PROXIES:-172.29.84.0/24}

services:
  postgres:
    image: postgis/postgis:18-3.6
    restart: unless-stopped
    shm_size: 1gb
    # Statements and error details would put respondents' homes in the log.
    command: >-
      postgres --max_connections=200 --shared_buffers=256MB --work_mem=32MB
      --log_min_error_statement=panic --log_error_verbosity=terse --log_parameter_max_length=0
    environment:
      POSTGRES_USER: vicinage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the image keeps closed until it has created the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=vicinage]
      interval: 2s
      start_period: 5m

  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    user: valkey
    # Configured on standard input, to keep the password off the command line.
    command:
      - sh
      - -c
      - |
        exec valkey-server - <<END
        requirepass $$VALKEYCLI_AUTH
        save ""
        maxmemory-policy noeviction
        END
    environment:
      VALKEYCLI_AUTH: ${VALKEY_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep PONG]
      interval: 2s

  api:
    <<: *vicinage
    command: [sh, -c, vicinage migrate && exec vicinage api --host 0.0.0.0]
    ports:
      - 127.0.0.1:${VICINAGE_PORT:-8000}:8000
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      start_period: 5m

  worker:
    <<: *vicinage
    command: [vicinage, worker]
    depends_on:
      api:
        condition: service_healthy
      valkey:
        condition: service_healthy

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.84.0/24

volumes:
  postgres:
