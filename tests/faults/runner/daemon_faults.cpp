#include "faults/runner/strikes.h"
#include "support/wrong_clock/environment.h"

namespace ackbridge::faults {

bool kill(Strike& strike) {
  sleep_for(strike.dice.millis(0, 40));
  auto& daemon = any_daemon(strike);
  const bool was_running = daemon.process().running();
  daemon.kill();
  return was_running;
}

bool terminate(Strike& strike) {
  auto& daemon = any_daemon(strike);
  daemon.wait_ready();
  if (daemon.stop() != 0) throw std::runtime_error("SIGTERM did not end a daemon with status 0");
  daemon.start();
  return true;
}

bool reload(Strike& strike) {
  auto& daemon = any_daemon(strike);
  daemon.wait_ready();
  const double before = daemon.metric("ackbridge_reloads_total");
  daemon.configure(strike.world.edited_config());
  daemon.process().signal(SIGHUP);
  const bool reloaded = eventually(5s, [&] { return daemon.metric("ackbridge_reloads_total") > before; });
  sleep_for(strike.dice.millis(0, 200));
  return reloaded;
}

bool kill_at_step(Strike& strike) {
  const auto kind = strike.dice.pick<Kind>({Kind::drop_reply, Kind::cut_request});
  const bool caught = snare_request(strike, kind, killing(strike.world)).caught();
  strike.world.kill_all();
  return caught;
}

bool kill_with_late_request(Strike& strike) {
  const auto snare = snare_request(strike, Kind::late_request, killing(strike.world));
  const bool caught = snare.caught();
  strike.world.kill_all();
  strike.world.revive();
  strike.meanwhile();
  // After the takeover, or at any step of it.
  if (strike.dice.one_in(3)) {
    sleep_for(strike.dice.millis(0, 200));
  } else {
    strike.world.await_flow();
  }
  return caught;
}

bool stay_down(Strike& strike) {
  const bool caught = die_after_commit(strike.world);
  strike.meanwhile();
  sleep_for(strike.world.lease() + strike.world.grace() * 3 / 2);
  return caught;
}

bool freeze(Strike& strike) {
  World& world = strike.world;
  const auto& frozen = any_daemon(strike);
  frozen.process().signal(SIGSTOP);
  if (world.daemons().size() == 1) world.stand_in();
  strike.meanwhile();
  sleep_for(world.lease() + strike.dice.millis(0, 700));
  frozen.process().signal(SIGCONT);
  sleep_for(strike.dice.millis(0, 100));
  return true;
}

// The frozen daemons' commit is held until their successor has died somewhere in its takeover.
bool freeze_and_lose_successor(Strike& strike) {
  World& world = strike.world;
  Proxy& held_link = world.destination().site->proxy();
  const Snare held(held_link, {Kind::stall_request, commit_marker, 0, [&] { world.signal_all(SIGSTOP); }});
  bool caught = held.caught();
  world.signal_all(SIGSTOP);
  sleep_for(world.lease());

  const auto& successor = world.stand_in().process();
  const Snare step(either_link(strike),
                   {Kind::cut_request, "", strike.dice.between(2, 30), [&] { successor.signal(SIGKILL); }});
  caught &= step.caught();
  world.signal_all(SIGCONT);
  return caught;
}

bool wrong_clock(Strike& strike) {
  auto& daemon = any_daemon(strike);
  daemon.kill();
  const int hours = strike.dice.pick<int>({-24 * 400, -2, 2, 24 * 400});
  daemon.start(test::wrong_clock_environment(std::chrono::hours(hours)));
  return true;
}

}  // namespace ackbridge::faults
