#include "faults/runner/aim.h"

namespace ackbridge::faults {

Host& either_host(Strike& strike) {
  return strike.dice.one_in(2) ? strike.world.source() : strike.world.destination();
}

Proxy& either_link(Strike& strike) {
  Host& host = either_host(strike);
  Host& other = &host == &strike.world.source() ? strike.world.destination() : strike.world.source();
  return (host.sentinel ? other : host).site->proxy();
}

test::Daemon& any_daemon(Strike& strike) {
  auto& daemons = strike.world.daemons();
  return daemons[strike.dice.between(1, static_cast<int>(daemons.size())) - 1];
}

Snare snare_request(Strike& strike, Kind kind, std::function<void()> when_sprung) {
  if (strike.dice.one_in(2) && !strike.world.destination().sentinel) {
    return {strike.world.destination().site->proxy(), {kind, commit_marker, 0, std::move(when_sprung)}};
  }
  Proxy& link = either_link(strike);
  return {link, {kind, "", strike.dice.between(0, 12), std::move(when_sprung)}};
}

std::function<void()> killing(World& world) {
  return [&world] { world.signal_all(SIGKILL); };
}

bool die_after_commit(World& world, const std::function<void()>& provoke) {
  const Snare snare(world.destination().site->proxy(), {Kind::drop_reply, commit_marker, 0, killing(world)});
  provoke();
  const bool caught = snare.caught();
  world.kill_all();
  return caught;
}

}  // namespace ackbridge::faults
