#include "faults/runner/strikes.h"

namespace ackbridge::faults {
namespace {

bool hold_request(Strike& strike, Kind kind) {
  const auto snare = snare_request(strike, kind);
  const bool caught = snare.caught();
  strike.meanwhile();
  sleep_for(strike.dice.millis(0, 1200));
  return caught;
}

}  // namespace

bool drop_reply(Strike& strike) { return snare_request(strike, Kind::drop_reply).caught(); }

bool cut_request(Strike& strike) { return snare_request(strike, Kind::cut_request).caught(); }

bool late_request(Strike& strike) { return hold_request(strike, Kind::late_request); }

bool stall_request(Strike& strike) { return hold_request(strike, Kind::stall_request); }

bool cut_links(Strike& strike) {
  either_link(strike).cut();
  return true;
}

bool stall_links(Strike& strike) {
  Proxy& link = either_link(strike);
  link.stall(true);
  strike.meanwhile();
  sleep_for(strike.dice.millis(100, 1200));
  link.stall(false);
  return true;
}

}  // namespace ackbridge::faults
