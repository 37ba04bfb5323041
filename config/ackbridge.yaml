# Check this file with `ackbridge check -c FILE`. `ackbridge schema --markdown` describes every key.
brokers:
  redis:
    url: redis://localhost:6379
  # queue:
  #   url: postgresql://ackbridge:${file:/run/credentials/ackbridge.service/postgres}@localhost/ackbridge
  #   serve: {listen: "127.0.0.1:6632"}

admin: {listen: "127.0.0.1:9464"}

# plugins: /usr/lib/ackbridge/plugins

# routes:
#   archive:
#     source: {broker: redis, stream: orders}
#     out:
#       main: {broker: queue, queue: orders}
