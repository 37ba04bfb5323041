# Keeps the large orders and reshapes them, with no C++. Needs only Redis. Try:
#   redis-cli XADD orders '*' _payload '{"id":7,"total":120.5}' h:tenant acme
#   redis-cli XRANGE large-orders - +
brokers:
  redis:
    url: ${REDIS_URL:-redis://localhost:6379}

routes:
  large-orders:
    source: {broker: redis, stream: orders}
    handler: jq
    options:
      program: |
        select(.total >= 100)
        | {order: .id, total, tenant: $headers.tenant}
    out:
      main: {broker: redis, stream: large-orders}

tests:
  a large order passes:
    route: large-orders
    input: {body: {id: 7, total: 120.5}, headers: {tenant: acme}}
    out:
      main: [{body: {order: 7, total: 120.5, tenant: acme}}]
  a small one does not:
    route: large-orders
    input: {body: {id: 8, total: 3}}
    outcome: drop
