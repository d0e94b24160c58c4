# Refreshes and serves the project in CORPUSMAP_PROJECT. See docs/deployment.md.
name: corpusmap

x-image: &image
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      EXTRAS: ${CORPUSMAP_EXTRAS:-office,s3}
  user: ${CORPUSMAP_USER:?set it to the owner of the project's folder, as UID:GID}
  init: true
  restart: unless-stopped

x-database: &database
  POSTGRES_HOST: postgres
  POSTGRES_PORT: "5432"
  POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for Dagster's database}

x-project: &project
  type: bind
  source: ${CORPUSMAP_PROJECT:?set it to the folder that holds corpusmap.toml}
  target: /project

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: dagster
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["history:/var/lib/postgresql"]
    networks: [dagster]
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, dagster]
      interval: 5s
      start_period: 1m

  # Runs and sensors execute here, so no other part of Dagster sees documents or keys.
  pipeline:
    <<: *image
    command: >-
      dagster code-server start --host 0.0.0.0 --port 4000 --location-name corpusmap
      --module-name corpusmap_pipeline.definitions --attribute from_environment
    environment:
      <<: *database
      CORPUSMAP_CONFIG: /project/corpusmap.toml
      CORPUSMAP_MAP: /project/corpus-map
      # These are passed on if they are set.
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
      AWS_SESSION_TOKEN:
      AWS_DEFAULT_REGION:
      AWS_ENDPOINT_URL:
      AWS_EC2_METADATA_DISABLED:
      CORPUSMAP_API_KEY:
    volumes: [*project]
    networks: [dagster]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test: [CMD, dagster, api, grpc-health-check, --port, "4000"]
      timeout: 30s
      start_period: 2m

  webserver:
    <<: *image
    command: dagster-webserver --host 0.0.0.0 --port 3000 --workspace /opt/dagster/workspace.yaml
    environment: *database
    # Dagster's UI has no login.
    ports: ["127.0.0.1:3000:3000"]
    networks: [dagster]
    depends_on:
      pipeline: { condition: service_healthy }

  daemon:
    <<: *image
    command: dagster-daemon run --workspace /opt/dagster/workspace.yaml
    environment: *database
    networks: [dagster]
    depends_on:
      pipeline: { condition: service_healthy }

  # It starts only once `corpusmap token` has made a token. Dagster's network is out of its reach.
  server:
    <<: *image
    command: >-
      corpusmap serve --host 0.0.0.0 --port 8000 --allow-host ${CORPUSMAP_HOST:-localhost}
      --map /project/corpus-map --config /project/corpusmap.toml
    volumes: [*project]
    ports: ["127.0.0.1:8000:8000"]

networks:
  dagster:

volumes:
  history:
