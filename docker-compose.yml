# Neo4j in Docker, instead of the server that gssl starts itself. See docs/neo4j.md.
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

volumes:
  neo4j-data:
