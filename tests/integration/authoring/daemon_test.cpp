// Transactions and header contracts, from a plugin through the daemon to real brokers.
#include <map>
#include <sstream>

#include "integration/authoring/tools.h"
#include "support/sites/rig.h"

namespace ackbridge::test {
namespace {

constexpr size_t order_count = 300;
constexpr size_t items_per_order = 5;

std::string shipping_config(Site& source, Site& destination, std::string_view policy) {
  return fmt::format(
      "brokers: {{near: {}, far: {}}}\n"
      "routes: {{r: {{source: {{broker: near, stream: in}}, workers: 4, handler: ship,\n"
      "  out: {{shipments: {{broker: far, {}, policy: {}}}}}}}}}\n",
      source.settings(Via::direct), destination.settings(Via::direct), destination.place("out"), policy);
}

// Every tenth order aborts its transaction after three items.
std::vector<Sample> orders() {
  std::vector<Sample> samples;
  samples.reserve(order_count);
  for (size_t id = 0; id < order_count; ++id)
    samples.push_back(
        {fmt::format(R"({{"id":{},"items":["0","1","2","{}","4"]}})", id, id % 10 == 0 ? "" : "3")});
  return samples;
}

void check_whole_blocks(const std::vector<Sample>& shipments) {
  REQUIRE(shipments.size() == order_count / 10 * 9 * items_per_order);
  std::map<int64_t, int> blocks;
  for (size_t first = 0; first < shipments.size(); first += items_per_order) {
    const int64_t id = *json::Document::parse(shipments[first].body)->root().find("order_id")->integer();
    REQUIRE((++blocks[id] == 1 && id % 10 != 0));
    for (size_t item = 0; item < items_per_order; ++item)
      REQUIRE(shipments[first + item].body == fmt::format(R"({{"order_id":{},"item":"{}"}})", id, item));
  }
}

void ship_orders(Site& destination, std::string_view policy) {
  const auto source = stream_site();
  source->put("in", orders());
  const Daemon daemon(shipping_config(*source, destination, policy));
  REQUIRE_MESSAGE(eventually([&] { return source->drained("in", "r"); }), daemon.log());
  check_whole_blocks(destination.stored("out"));
}

TEST_CASE("on four workers, each order lands as one block and an aborted one leaves nothing") {
  for (const char* policy : {"transactional", "direct"}) {
    INFO(policy);
    ship_orders(*stream_site(), policy);
    ship_orders(*queue_site(), policy);
  }
}

TEST_CASE("a direct commit to Redis is one MULTI and EXEC") {
  const auto server = std::make_shared<RedisServer>();
  const Process monitor({.arguments = {"redis-cli", "-p", std::to_string(server->port()), "MONITOR"}});
  REQUIRE(eventually([&] { return monitor.output().starts_with("OK"); }));
  ship_orders(*stream_site(server), "direct");
  server->call({"ECHO", "the end"});
  REQUIRE(eventually([&] { return monitor.output().contains("the end"); }));

  std::map<size_t, size_t> blocks_by_size;
  size_t added = 0;
  std::istringstream commands(monitor.output());
  for (std::string command; std::getline(commands, command);) {
    if (command.contains(R"(] "XADD" "out")")) ++added;
    if (command.ends_with(R"(] "EXEC")") && added > 0) ++blocks_by_size[std::exchange(added, 0)];
  }
  CHECK(blocks_by_size == std::map<size_t, size_t>{{items_per_order, order_count / 10 * 9}});
}

TEST_CASE("a direct commit that fails has consumed its buffer, and the redelivered input sends it once") {
  const auto server = std::make_shared<RedisServer>();
  const auto source = stream_site();
  const auto destination = stream_site(server);
  const Daemon daemon(shipping_config(*source, *destination, "direct"));
  daemon.wait_ready();
  server->call({"SET", "out", "not a stream"});
  source->put("in", orders());
  REQUIRE_MESSAGE(
      eventually([&] { return daemon.log().contains("not a stream") || daemon.log().contains("WRONGTYPE"); }),
      daemon.log());
  CHECK(!source->drained("in", "r"));
  server->call({"DEL", "out"});
  REQUIRE_MESSAGE(eventually([&] { return source->drained("in", "r"); }), daemon.log());
  check_whole_blocks(destination->stored("out"));
}

TEST_CASE("a contract travels in a stream's headers, and one that does not parse follows on_failure.decode") {
  RedisServer redis;
  RedisClient& client = redis.client();
  for (const char* number : {"x", "2"})
    client.add("chunks", {{"_payload", R"({"size":512})"},
                          {"h:Task_Id", "9"},
                          {"h:chunk_no", number},
                          {"h:chunks_total", "3"}});
  const Daemon daemon(fmt::format(R"(
brokers: {{redis: {{url: "{}"}}}}
routes:
  strict: {{source: {{broker: redis, stream: chunks}}, handler: convert, out: {{events: {{broker: redis, stream: a}}}}}}
  lax:
    source: {{broker: redis, stream: chunks}}
    handler: convert
    on_failure: {{decode: drop}}
    out: {{events: {{broker: redis, stream: b}}}}
)",
                                  redis.url()));
  REQUIRE_MESSAGE(eventually([&] {
                    return daemon.settled("strict", "dead_letter") + daemon.settled("lax", "drop") == 2 &&
                           client.length("a") + client.length("b") == 2;
                  }),
                  daemon.log());
  CHECK(client.entries("a").at(0).fields ==
        Pairs{{"_payload", R"({"output_key":"chunks/9/2.part"})"}, {"h:task_id", "9"}, {"h:chunk_no", "2"}});
  CHECK(client.entries("chunks:dead:strict").at(0).field("dead:reason") ==
        R"(header `chunk_no`: expected u32, got "x")");
  CHECK(client.length("chunks:dead:lax") == 0);
}

}  // namespace
}  // namespace ackbridge::test
