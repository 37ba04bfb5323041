# Redis, PostgreSQL and the routes of packaging/compose/ackbridge.yaml, to try things out:
#   docker compose up --build --wait
#   docker compose exec redis redis-cli XADD orders '*' _payload '{"id":7,"items":["pen"]}'
#   docker compose exec redis redis-cli XRANGE shipment-events - +
# The status page is at http://localhost:9464, and the queue's HTTP API at localhost:6632. The token is `example`.
services:
  ackbridge:
    build: .
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on: [postgres, redis]
    environment:
      ACKBRIDGE_TOKEN: ${ACKBRIDGE_TOKEN:-example}
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-example}
    volumes: ["./packaging/compose:/etc/ackbridge:ro"]
    ports: ["127.0.0.1:6632:6632", "127.0.0.1:9464:9464"]

  redis:
    image: redis:8
    command: [redis-server, --appendonly, "yes"]
    volumes: ["redis:/data"]

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: ackbridge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-example}
    volumes: ["postgres:/var/lib/postgresql"]

volumes:
  redis:
  postgres:
