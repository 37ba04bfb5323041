# Orders on a Redis stream become shipments in the queue, and those become events on another stream.
# `./dev demo` runs this file.
brokers:
  redis:
    url: ${REDIS_URL:-redis://localhost:6379}
  queue:
    url: ${POSTGRES_URL:-postgresql://localhost/ackbridge}
    serve: {listen: "127.0.0.1:${QUEUE_PORT:-6632}"}
admin: {listen: "127.0.0.1:${ADMIN_PORT:-9464}"}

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

tests: # `ackbridge test -c` this file runs them, with no broker.
  each item ships:
    route: shipping
    input: {body: {id: 7, items: [pen, ink]}}
    out:
      shipments:
        - {body: {order_id: 7, item: pen}, partition: "7"}
        - {body: {order_id: 7, item: ink}, partition: "7"}
  an empty item stops the whole order:
    route: shipping
    input: {body: {id: 8, items: [lamp, ""]}}
    outcome: drop
