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
    if (fault.strike(strike)) ++result.struck[fault.name];
  };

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
    result.violations = world.finish();
    if (result.passed()) world.await_tidy();
  } catch (const std::runtime_error& error) {
    result.failure = error.what();
  }
  result.inputs = world.inputs();
  result.logs += world.logs();
  return result;
}

}  // namespace ackbridge::faults
