# An exactly-once outbox: what an application pushes within its own transaction reaches a Redis stream. Try:
#   psql "$POSTGRES_URL" -c "SELECT ackbridge.push('events', '{\"order\":7}', 'customer-1')"
#   redis-cli XRANGE events - +
brokers:
  database:
    url: ${POSTGRES_URL:-postgresql://localhost/ackbridge}
  redis:
    url: ${REDIS_URL:-redis://localhost:6379}
routes:
  outbox:
    source: {broker: database, queue: events}
    out:
      events: {broker: redis, stream: events}
