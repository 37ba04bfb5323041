# The routes of compose.yaml. Saving this file reloads them.
brokers:
  redis:
    url: redis://redis:6379
  queue:
    url: postgresql://ackbridge:${POSTGRES_PASSWORD}@postgres/ackbridge
    serve: {listen: "0.0.0.0:6632", token: "${ACKBRIDGE_TOKEN}"}
admin: {listen: "0.0.0.0:9464", token: "${ACKBRIDGE_TOKEN}"}

routes:
  shipping:
    source: {broker: redis, stream: orders}
    workers: 4
    handler: ship
    out:
      shipments: {broker: queue, queue: shipments, partition_by: body.order_id}
  notify:
    source: {broker: queue, queue: shipments}
    out:
      events: {broker: redis, stream: shipment-events}
  invoicing:
    source: {broker: queue, queue: orders}
    handler: invoice
    out:
      invoices: {broker: queue, queue: invoices}
