#include "faults/runner/round.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "faults/runner/faults.h"

namespace ackbridge::faults {

RoundResult play(const Schedule& schedule, const Setting& setting) {
  setting.postgres.drop_databases();
  World world(schedule, setting);
  RoundResult result;
  const auto deal = [&](const Fault& fault, Strike& strike) {
    const auto now = std::chrono::floor<test::Millis>(std::chrono::system_clock::now());
    result.logs += fmt::format("{:%T} UTC, input {}: {}\n", now, world.inputs(), fault.name);
    Tally& tally = result.tallies[fault.name];
    ++(fault.strike(strike) ? tally.struck : tally.missed);
  };

  bool has_drained = false;
  try {
    for (const Blow& blow : schedule.blows) {
      world.revive();
      if (blow.after_recovery) {
        world.await_flow();
        std::this_thread::sleep_for(setting.lull);
      }
      Strike strike{world, Dice(blow.seed)};
      Strike inner{world, Dice(blow.seed + 1)};
      if (blow.meanwhile != nullptr) strike.meanwhile = [&] { deal(*blow.meanwhile, inner); };
      deal(*blow.fault, strike);
    }
    world.finish();
    has_drained = true;
    world.await_tidy();
  } catch (const std::runtime_error& error) {
    result.failure = error.what();
  }
  if (has_drained) result.violations = world.judge();
  result.inputs = world.inputs();
  result.logs += world.logs();
  return result;
}

}  // namespace ackbridge::faults
