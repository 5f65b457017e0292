# Pravograph with Neo4j, PostgreSQL, and vLLM on a GPU. See docs/operations.md.
services:
  pravograph:
    build: .
    ports: ["127.0.0.1:8765:8765"]
    environment:
      PRAVOGRAPH_NEO4J_URI: neo4j://neo4j:7687
      PRAVOGRAPH_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it in .env}
      PRAVOGRAPH_RUNS_URL: postgresql://pravograph:${POSTGRES_PASSWORD:?set it in .env}@postgres/pravograph
      PRAVOGRAPH_LLM_URL: http://vllm:8000
    volumes: [pravograph:/home/pravograph]
    depends_on:
      neo4j: {condition: service_healthy}
      postgres: {condition: service_healthy}
      vllm: {condition: service_started}
    restart: unless-stopped

  neo4j:
    image: neo4j:2026.08.1-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD}
      NEO4J_server_bolt_advertised__address: neo4j:7687
      NEO4J_server_http_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_db_transaction_monitor_check_interval: 200ms
      NEO4J_db_memory_transaction_max: 512m
      NEO4J_server_memory_heap_max__size: 2g
    volumes: [neo4j:/data]
    healthcheck:
      test: ["CMD", "bash", "-c", "</dev/tcp/127.0.0.1/7687"]
      interval: 5s
      retries: 30
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: pravograph
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: ["CMD", "pg_isready", "--username", "pravograph"]
      interval: 5s
      retries: 30
    restart: unless-stopped

  vllm:
    image: vllm/vllm-openai:v0.35.0
    command:
      - ${VLLM_MODEL:-Qwen/Qwen3-8B}
      - --enable-prefix-caching
      - --enable-prompt-tokens-details
    environment:
      VLLM_NO_USAGE_STATS: "1"
      DO_NOT_TRACK: "1"
      HF_HUB_DISABLE_TELEMETRY: "1"
    ipc: host
    volumes: [models:/root/.cache/huggingface]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
    restart: unless-stopped

volumes:
  pravograph:
  neo4j:
  postgres:
  models:
