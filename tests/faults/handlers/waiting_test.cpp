// Many messages that wait long for a retry.
#include <fmt/format.h>

#include "integration/conformance/each.h"

namespace ackbridge::test {
namespace {

constexpr int crowd = 100'000;
constexpr auto in_an_hour = R"("act":"retry_after","delay_ms":3600000)";

// A sanitizer holds on to freed memory.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

// Returns when the route has dealt with all that was put before, since one worker settles in order.
void pass_marker(Rig& rig, int number) {
  rig.put({cue(number, "marker")});
  REQUIRE(eventually([&] { return std::ranges::contains(numbers(rig.outputs()), number); }));
}

void check_crowd(Rig& rig, bool keyed, int keys) {
  const auto padded = fmt::format(R"({},"padding":"{}")", in_an_hour, std::string(200, 'x'));
  auto& daemon = rig.start({.handler = "puppet", .keyed = keyed, .source = "lease: 10m", .via = Via::direct});
  const auto retries = [&] { return static_cast<int>(daemon.metric("ackbridge_retries_total")); };
  size_t memory_before = 0;
  // In steps, so that what is in flight is the same early and late.
  constexpr int step = 2'000;
  for (int count = 0; count < crowd; count += step) {
    rig.put(cues(count, step, keys, padded));
    pass_marker(rig, crowd + count);
    if (count < crowd / 10) memory_before = daemon.process().memory_bytes();
  }
  REQUIRE(eventually([&] { return retries() == keys; }));
  // Their bodies alone are 25 MB.
  if (!is_sanitized) CHECK(daemon.process().memory_bytes() < memory_before + (6 << 20));

  daemon.kill();
  daemon.start();
  pass_marker(rig, 2 * crowd);
  CHECK(throughout(200ms, [&] { return retries() == 0; }));
  CHECK(rig.dead_letters().empty());
}

}  // namespace

TEST_CASE("100,000 messages that wait an hour neither stop a route nor grow it, nor run at a restart") {
  SUBCASE("in a stream, each for its own retry") {
    Rig rig(stream_site(), nullptr);
    check_crowd(rig, false, crowd);
  }
  SUBCASE("in a stream, behind the first of their key") {
    Rig rig(stream_site(), nullptr);
    check_crowd(rig, true, 1'000);
  }
  SUBCASE("in a queue, behind the first of their partition") {
    Rig rig(queue_site(), nullptr);
    check_crowd(rig, true, 100);
  }
}

}  // namespace ackbridge::test
