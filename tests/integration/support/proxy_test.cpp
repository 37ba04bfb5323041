#include "support/proxy.h"

#include <doctest/doctest.h>

#include "support/redis.h"

namespace ackbridge::test {
namespace {

struct BehindProxy {
  bool increment_fails() { return client.try_call({"INCR", "n"}).kind == RedisReply::Kind::error; }
  std::string stored() { return redis.call({"GET", "n"}).text; }

  RedisServer redis;
  Proxy proxy{redis.port()};
  RedisClient client{proxy.port()};
};

}  // namespace

TEST_CASE_FIXTURE(BehindProxy, "a request whose reply is dropped was carried out") {
  proxy.arm({.kind = Trap::Kind::drop_reply, .marker = "INCR", .skip = 1});
  CHECK_FALSE(increment_fails());
  CHECK(increment_fails());
  CHECK(proxy.sprung());
  CHECK(stored() == "2");
}

TEST_CASE_FIXTURE(BehindProxy, "a request that is cut was not carried out") {
  proxy.arm({.kind = Trap::Kind::cut_request, .marker = "INCR"});
  CHECK(increment_fails());
  CHECK(stored().empty());
}

TEST_CASE_FIXTURE(BehindProxy, "a late request arrives after its client has given up") {
  proxy.arm({.kind = Trap::Kind::late_request, .marker = "INCR"});
  CHECK(increment_fails());
  CHECK(stored().empty());
  proxy.release();
  REQUIRE(eventually([&] { return !proxy.has_late_request(); }));
  CHECK(stored() == "1");
}

TEST_CASE_FIXTURE(BehindProxy, "a stalled request goes on when released") {
  proxy.arm({.kind = Trap::Kind::stall_request, .marker = "INCR"});
  const std::jthread sender([&] { CHECK_FALSE(increment_fails()); });
  REQUIRE(eventually([&] { return proxy.sprung(); }));
  CHECK(stored().empty());
  proxy.release();
}

TEST_CASE_FIXTURE(BehindProxy, "a stopped proxy refuses, and a slow one keeps large values whole") {
  proxy.stop();
  CHECK(increment_fails());
  proxy.start();
  proxy.delay(5ms);
  const std::string large(5'000'000, 'x');
  CHECK((client.call({"ECHO", large}).text == large));
}

}  // namespace ackbridge::test
