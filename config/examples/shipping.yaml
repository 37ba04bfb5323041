# Orders on a Redis stream become shipments in the queue, and those become events on another stream.
# `./dev demo` runs this file.
brokers:
  redis:
    url: ${REDIS_URL:-redis://localhost:6379}
  queue:
    url: ${POSTGRES_URL:-postgresql://localhost/ackbridge}
    serve: {listen: "127.0.0.1:${QUEUE_PORT:-6632}"}
admin: {listen: "127.0.0.1:${ADMIN_PORT:-9464}"}
plugins: ${PLUGINS:-../../build/plugins}

routes:
  shipping:
    source: {broker: redis, stream: orders}
    workers: 4
    handler: ship
    out:
      shipments: {broker: queue, queue: shipments, partition_by: body.order_id}
  notify: # No handler: the slot gets each message as it is.
    source: {broker: queue, queue: shipments}
    out:
      events: {broker: redis, stream: shipment-events}
