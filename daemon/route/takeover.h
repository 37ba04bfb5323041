#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "route/consumer_name.h"
#include "route/plan.h"

namespace ackbridge::route {

// The one recovery path: from a crash, a lost reply, a reconnect or a reload, this daemon's or another's.
struct Takeover {
  const Plan& plan;
  Source& source;
  Sink* sink;  // Null if the route stays on one broker.
  Coroner& coroner;

  // Revokes the dead holders at the source, which frees a keyed stream's lock. Whether there were any.
  Result<bool> revoke_dead();
  // Fences the dead holders on both sides and adopts their inputs. If there were any, as the result
  // tells, the open receipts must be loaded before the next read.
  Result<bool> adopt_dead();

 private:
  Status check_destination(const Holder& holder);
};

// Where a route's receipts go, as the source records it for each name. Empty if it writes none.
std::string receipt_address(const Plan& plan);

}  // namespace ackbridge::route
