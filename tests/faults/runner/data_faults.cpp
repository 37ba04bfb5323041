#include "faults/runner/strikes.h"

namespace ackbridge::faults {

bool wrong_type(Strike& strike) {
  auto& redis = strike.world.destination().redis->client();
  const auto key = strike.world.outlet().name;
  if (redis.call({"EXISTS", key}).integer == 0) return false;
  redis.pipeline({{"MULTI"}, {"RENAME", key, "aside"}, {"SET", key, "x"}, {"EXEC"}});
  strike.meanwhile();
  sleep_for(strike.dice.millis(100, 500));
  redis.call({"RENAME", "aside", key});
  return true;
}

// The daemon may follow the edit or refuse it; the checker reads every destination that there has been.
bool edit_destination(Strike& strike) {
  World& world = strike.world;
  const bool caught = die_after_commit(world);
  world.move_outlet(strike.dice.one_in(2) ? world.destination() : world.add_host(world.destination().kind));
  const auto& daemon = world.stand_in();
  const auto refuses = [&] {
    return daemon.process().errors().contains("no longer the route's destination");
  };
  if (!eventually([&] { return refuses() || daemon.metric("ackbridge_messages_total") > 0; })) {
    throw std::runtime_error("a daemon neither followed nor refused an edited destination");
  }
  if (refuses()) world.restore_outlet();
  return caught;
}

// The new stream's first entry has the id that an open receipt names.
bool remake_stream(Strike& strike) {
  World& world = strike.world;
  const auto lock = world.hold_producer();
  // Only a plain input is sure to be stored by the first commit.
  while (!world.next_input_is_plain()) world.produce(1);
  world.await_drained();
  auto& redis = world.source().redis->client();
  std::string id;
  if (!die_after_commit(world, [&] { id = redis.add("in", {{"_payload", world.next_input().body}}); }))
    return false;
  redis.call({"DEL", "in"});
  redis.call({"XADD", "in", id, "_payload", world.next_input().body});
  return true;
}

}  // namespace ackbridge::faults
