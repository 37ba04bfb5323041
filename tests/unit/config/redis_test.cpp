// The keys of a Redis broker, and routes on a cluster.
#include <fmt/format.h>

#include "config/redis_hash.h"
#include "configs.h"

namespace ackbridge::config {
namespace {

Redis redis_with(const std::string& keys) {
  return std::get<Redis>(accepted("brokers: {r: {" + keys + "}}").brokers.at(0).settings);
}

// The route is on line 3.
std::string on_cluster(const std::string& route) {
  return "brokers: {c: {cluster: {nodes: 'h:1'}}, q: {url: 'postgresql://h/d'}}\nroutes:\n  r: {" + route +
         "}\n";
}

TEST_CASE("Sentinel, a cluster and TLS are read") {
  const Redis watched = redis_with(
      "sentinel: {master: m, nodes: ['a:1', '[::1]:2'], user: su, password: sp, database: 3}, user: u, "
      "password: p, min_replicas: 0, tls: {server_name: db}");
  CHECK(watched.topology == Redis::Topology::sentinel);
  CHECK(watched.nodes == std::vector<Redis::Address>{{"a", 1}, {"::1", 2}});
  CHECK(std::tie(watched.master, watched.sentinel_user, watched.sentinel_password, watched.user,
                 watched.password, watched.database) == std::tuple("m", "su", "sp", "u", "p", 3));
  CHECK(watched.min_replicas == 0);
  CHECK(watched.tls.value().server_name == "db");
  CHECK(watched.tls->verify);

  CHECK(redis_with("cluster: {nodes: 'a:1'}").topology == Redis::Topology::cluster);
  CHECK(!redis_with("cluster: {nodes: 'a:1'}").tls);
  CHECK(redis_with("cluster: {nodes: 'a:1'}, tls: {}").tls.value().verify);
  CHECK(redis_with("url: 'rediss://h'").tls.value().verify);
  CHECK(!redis_with("url: 'rediss://h', tls: {verify: false}").tls.value().verify);
  CHECK(!redis_with("url: 'redis://h'").min_replicas);
}

TEST_CASE("mistakes in a Redis broker are named") {
  for (const auto& [keys, words] :
       {std::pair{"url: 'redis://h', cluster: {nodes: 'a:1'}", "both `url` and `cluster`"},
        {"cluster: {nodes: []}", "is empty"},
        {"cluster: {nodes: [a]}", "`HOST:PORT`"},
        {"cluster: {nodes: 'a:1,b:2'}", "`HOST:PORT`"},
        {"sentinel: {nodes: ['a:1']}", "master"},
        {"url: 'redis://h', tls: {}", "rediss://"},
        {"url: 'rediss://h', tls: {ca_file: /no/such.pem}", "cannot read"},
        {"password: p", "url"}}) {
    check_refused(fmt::format("brokers: {{r: {{{}}}}}", keys), 1, words);
  }
}

TEST_CASE("hash slots are those of the cluster specification") {
  CHECK(hash_slot("123456789") == 0x31c3);
  CHECK(hash_slot("{user1000}.following") == hash_slot("user1000"));
  CHECK(hashed_part("foo{}{bar}") == "foo{}{bar}");
  CHECK(hashed_part("foo{{bar}}zap") == "{bar");
  CHECK(hashed_part("foo{bar}{zap}") == "bar");
  for (const char* key : {"a", "a}b", "{}x", "x{y}z", "{"}) {
    CHECK(hash_slot("{" + hash_tag_for(key) + "}other") == hash_slot(key));
  }
}

TEST_CASE("a route across hash slots is refused with a name that works") {
  const std::string source = "source: {broker: c, stream: in}, ";
  check_refused(on_cluster(source + "out: {o: {broker: c, stream: out}}"), 3, R"(stream: "{in}:out")");
  check_refused(on_cluster(source + "handler: h, dead_letter: {stream: dead}"), 3, R"("{in}:dead")");
  check_refused(
      on_cluster(
          "source: {broker: q, queue: in}, out: {a: {broker: c, stream: '{t}a'}, b: {broker: c, stream: b}}"),
      3, R"("{t}:b")");

  for (const char* out :
       {"broker: c, stream: '{in}:out'", "broker: c, stream: out, policy: direct", "broker: q, queue: out"}) {
    const Config config = accepted(on_cluster(source + "out: {o: {" + out + "}}"));
    CHECK(config.routes.at(0).source.dead_letter_stream == "{in}:dead:r");
  }
  CHECK(accepted(on_cluster("source: {broker: c, stream: '{t}in'}, handler: h"))
            .routes.at(0)
            .source.dead_letter_stream == "{t}in:dead:r");
}

}  // namespace
}  // namespace ackbridge::config
