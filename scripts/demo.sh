#!/usr/bin/env bash
# Runs config/examples/shipping.yaml on a private Redis and PostgreSQL. Start it with `./dev demo [--keep]`.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."

case "$*" in
  "" | --keep) keep=$* ;;
  *) echo "usage: ./dev demo [--keep]" >&2 && exit 2 ;;
esac

build=${BUILD_DIR:-$PWD/build}
folder=$(mktemp -d -t ackbridge-demo-XXXXXX)
daemon="" redis="" postgres=""

clean_up() {
  local pid
  for pid in $daemon $redis; do kill "$pid" 2>/dev/null && wait "$pid" || true; done
  for pid in $postgres; do kill -QUIT "$pid" 2>/dev/null && wait "$pid" || true; done
  rm -rf "$folder" "$folder.postgres"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

step() { printf '\n== %s\n' "$*"; }
indent() { sed 's/^/   /'; }

fail() {
  echo "error: $*" >&2
  tail -n 20 "$folder"/*.log >&2
  exit 1
}

# await WHAT COMMAND...
await() {
  local what=$1 deadline=$((SECONDS + 120))
  shift
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || fail "gave up waiting for $what"
    sleep 0.02
  done
}

# free_port FIRST: one of the next thousand.
free_port() {
  local port
  while port=$(($1 + RANDOM % 1000)) && (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do continue; done
  echo "$port"
}

cli() { redis-cli -p "$redis_port" "$@"; }
events() { cli XLEN shipment-events; }
has_events() { (($(events) >= $1)); }
event_bodies() { cli XRANGE shipment-events - + | grep '^{'; }
metrics() { curl -fsS --noproxy '*' "http://127.0.0.1:$ADMIN_PORT/metrics"; }
outcomes() { metrics | grep '^ackbridge_messages_total.*"shipping"'; }
has_settled() { (($(outcomes | awk '/"(ack|drop|dead_letter)"/ { sum += $NF } END { print sum + 0 }') >= $1)); }

start_daemon() {
  setpriv --pdeathsig KILL "$build/ackbridge" run -c config/examples/shipping.yaml 2>>"$folder/ackbridge.log" &
  daemon=$!
}

# end_daemon SIGNAL
end_daemon() {
  kill "-$1" "$daemon"
  wait "$daemon" 2>/dev/null || true
  daemon=""
}

start_servers() {
  step "Starting a private Redis and PostgreSQL, and ackbridge with config/examples/shipping.yaml"
  redis_port=$(free_port 7000)
  postgres_port=$(free_port 8000)
  QUEUE_PORT=$(free_port 9000)
  ADMIN_PORT=$(free_port 10000)
  local password
  password=$(openssl rand -hex 12)
  export QUEUE_PORT ADMIN_PORT REDIS_URL=redis://127.0.0.1:$redis_port
  export POSTGRES_URL=postgresql://postgres:$password@127.0.0.1:$postgres_port/postgres

  setpriv --pdeathsig KILL redis-server --bind 127.0.0.1 --port "$redis_port" --save '' --dir "$folder" \
    &>"$folder/redis.log" &
  redis=$!
  mkdir -m 700 "$folder.postgres"
  PGPASSWORD=$password scripts/postgres.sh "$folder.postgres" "$postgres_port" &>"$folder/postgres.log" &
  postgres=$!
  await Redis cli PING
  await PostgreSQL pg_isready -h 127.0.0.1 -p "$postgres_port"
  start_daemon
  await ackbridge curl -fsS --noproxy '*' "http://127.0.0.1:$ADMIN_PORT/readyz"
  echo "stream orders -> handler ship, 4 workers -> queue shipments -> stream shipment-events" | indent
}

show_outcomes() {
  step "Sending four orders"
  local order
  for order in '{"id":1,"items":["pen","ink"]}' '{"id":2,"items":["lamp",""]}' \
    '{"id":"three","items":["desk"]}' '{"id":4,"items":["chair"]}'; do
    cli XADD orders '*' _payload "$order" >/dev/null
    echo "$order" | indent
  done
  await "the orders" has_settled 4
  await "the shipments" has_events 3

  step "Shipments that came through the queue"
  event_bodies | indent
  step "Order 2 has an empty item: the handler dropped it, and its lamp did not ship"
  outcomes | grep '"drop"' | indent
  step "The third order cannot be decoded: it is in the stream orders:dead:shipping"
  cli XRANGE orders:dead:shipping - + | tail -n +2 | paste -d ' ' - - | indent
}

survive_kills() {
  local orders=20000 expected before total distinct
  expected=$((3 + 5 * orders))
  step "Sending $orders orders of five items, and killing the daemon three times while it works"
  end_daemon TERM
  seq 100 $((99 + orders)) | sed "s/.*/XADD orders * _payload '{\"id\":&,\"items\":[\"a\",\"b\",\"c\",\"d\",\"e\"]}'/" |
    cli --pipe >/dev/null
  for _ in 1 2 3; do
    before=$(events)
    ((before < expected)) || break
    start_daemon
    await "more shipments" has_events $((before + 1))
    end_daemon KILL
    echo "kill -9 with $(events) of $expected shipments delivered" | indent
  done
  start_daemon
  await "the remaining shipments" has_events "$expected"
  # A repeat would still be on its way.
  await "the last acks" is_idle

  total=$(events)
  distinct=$(event_bodies | sort -u | wc -l)
  step "$total shipments of $expected: $((expected - distinct)) lost, $((total - distinct)) duplicated"
  ((total == expected && distinct == expected)) || fail "the count is wrong"
}

is_idle() { metrics | awk '/^ackbridge_(lag|pending)/ { seen++; sum += $NF } END { exit !(seen == 4 && sum == 0) }'; }

stay_up() {
  step "Still running. In another terminal, try:"
  indent <<TRY
./dev exec redis-cli -p $redis_port XADD orders '*' _payload '{"id":7,"items":["pen"]}'
./dev exec redis-cli -p $redis_port XREVRANGE shipment-events + - COUNT 1
curl 127.0.0.1:$QUEUE_PORT/api/v1/push -d '{"items":[{"queue":"shipments","payload":{"order_id":8,"item":"mug"}}]}'
curl '127.0.0.1:$QUEUE_PORT/api/v1/pop/queue/shipments?consumerGroup=me&subscriptionMode=all&batch=2'
curl 127.0.0.1:$ADMIN_PORT/metrics
./dev exec psql $POSTGRES_URL
tail -f $folder/ackbridge.log
TRY
  echo "Ctrl-C stops it and removes the data."
  wait "$daemon"
}

start_servers
show_outcomes
survive_kills
[[ -z $keep ]] || stay_up
