# One PostgreSQL transaction acknowledges an order and pushes its invoice. Needs no Redis. Try:
#   curl localhost:6632/api/v1/push -d '{"items":[{"queue":"orders","payload":{"orderId":"A-1","customer":"acme","total":120.5}}]}'
#   curl 'localhost:6632/api/v1/pop/queue/invoices?wait=true'
brokers:
  queue:
    url: ${POSTGRES_URL:-postgresql://localhost/ackbridge}
    serve: {listen: "127.0.0.1:${QUEUE_PORT:-6632}"}

routes:
  invoicing:
    source: {broker: queue, queue: orders}
    handler: invoice
    retry: {attempts: 10, backoff: 1s, max_backoff: 5m}
    out:
      invoices: {broker: queue, queue: invoices}
