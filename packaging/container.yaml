# Mount a folder of your own over /etc/ackbridge, or add files with routes beside this one.
brokers:
  redis:
    url: ${REDIS_URL:-redis://redis:6379}

# The container's health check asks this listener.
admin: {listen: "127.0.0.1:9464"}
