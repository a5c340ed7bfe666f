# A small fleet on one machine, for trying it: only loopback can reach it, and nothing asks for a password.
# Agents send to http://127.0.0.1:4142. The web app is at http://127.0.0.1:4141. See docs/fleet.md.
name: dwell

x-node: &node
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 45s
  depends_on:
    kafka: {condition: service_healthy}
    clickhouse: {condition: service_healthy}

services:
  ingest:
    <<: *node
    command: --no-auth --role ingest --kafka kafka:9092
    ports: ["127.0.0.1:4142:4141"]

  worker:
    <<: *node
    command: --no-auth --role worker --kafka kafka:9092 --clickhouse http://clickhouse:8123

  query:
    <<: *node
    command: --no-auth --role query --clickhouse http://clickhouse:8123
    ports: ["127.0.0.1:4141:4141"]

  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server localhost:9092
      interval: 10s
      retries: 12

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    environment:
      CLICKHOUSE_SKIP_USER_SETUP: "1"
    volumes: ["clickhouse:/var/lib/clickhouse"]
    healthcheck:
      test: clickhouse-client --query "SELECT 1"
      interval: 5s
      retries: 24

volumes:
  kafka:
  clickhouse:
