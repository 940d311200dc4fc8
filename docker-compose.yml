# Neo4j in Docker, instead of the server that gssl starts itself (docs/neo4j.md), and the service (docs/service.md).
name: gssl

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports:
      - "127.0.0.1:7687:7687"
      - "127.0.0.1:7474:7474"
    environment:
      # The password counts only while the volume is empty.
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set it to 8 or more characters, without a slash}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline';
        img-src 'self' data:; font-src 'self' data:; worker-src 'self' blob:;
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687; frame-ancestors 'none'
      NEO4J_server_memory_heap_max__size: ${GSSL_NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${GSSL_NEO4J_PAGE_CACHE:-2g}
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    volumes:
      - neo4j-data:/data
    healthcheck:
      # Through the environment, so that the password is in no process list.
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN 1"
      interval: 30s
      timeout: 20s
      retries: 5
      start_period: 2m

  gssl:
    build: .
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    command: [serve, --host, 0.0.0.0, --allow-host, gssl, --browser-url, "http://localhost:7474/browser/"]
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
      # Without it, the service makes a token, and `docker compose logs gssl` shows the link that signs in.
      GSSL_TOKEN: ${GSSL_TOKEN:-}
    volumes:
      - gssl-home:/home/gssl  # its token, embedding models and vectors; everything else is in Neo4j
    init: true
    stop_grace_period: 15s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # docker compose --profile dask up (docs/scale.md). Whoever reaches a scheduler can run code on its workers.
  scheduler: &dask
    profiles: [dask]
    build: .
    entrypoint: [dask]
    command: [scheduler]
    healthcheck:
      disable: true
    ports:
      - "127.0.0.1:8786:8786"
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  worker:
    <<: *dask
    command: [worker, "tcp://scheduler:8786", --nthreads, "1", --nworkers, "1"]
    ports: []
    depends_on: [scheduler]
    deploy:
      replicas: ${GSSL_WORKERS:-2}
    volumes:
      - gssl-home:/home/gssl
      - ${GSSL_DATA:-/data}:${GSSL_DATA:-/data}  # under the same path as for the client

volumes:
  neo4j-data:
  gssl-home:
