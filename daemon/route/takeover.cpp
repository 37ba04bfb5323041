#include "route/takeover.h"

#include <algorithm>

#include "core/json_text.h"
#include "core/log.h"

namespace ackbridge::route {

std::string receipt_address(const Plan& plan) {
  const Broker* broker = plan.transactional_broker();
  return plan.crosses_brokers() ? broker->receipt_address(plan.destinations(broker, false)) : "";
}

Result<bool> Takeover::revoke_dead() {
  VALUE_OR_RETURN(holders, source.holders());
  const auto dead = coroner.dead_among(std::move(holders));
  for (const Holder& holder : dead) RETURN_IF_FAILED(source.revoke(holder.name));
  return !dead.empty();
}

Result<bool> Takeover::adopt_dead() {
  VALUE_OR_RETURN(any_dead, revoke_dead());
  if (!any_dead) return false;
  // Listed again, because only a revoked name can no longer come by more inputs.
  VALUE_OR_RETURN(holders, source.holders());
  for (const Holder& holder : holders) {
    if (!holder.expired) continue;
    RETURN_IF_FAILED(source.revoke(holder.name));
    RETURN_IF_FAILED(check_destination(holder));
    if (sink != nullptr) RETURN_IF_FAILED(sink->revoke(holder.name));
    RETURN_IF_FAILED(source.adopt(holder.name));
    if (holder.holds_inputs)
      log::info("route `{}`: took over from `{}`", plan.name(), printable(holder.name));
  }
  return true;
}

Status Takeover::check_destination(const Holder& holder) {
  if (!holder.holds_inputs || holder.destination.empty() || holder.destination == receipt_address(plan) ||
      plan.forget_destination) {
    return {};
  }
  if (sink != nullptr) {
    // The same server under another address.
    VALUE_OR_RETURN(signers, sink->signers());
    if (std::ranges::contains(signers, holder.name, &Signer::name)) return {};
  }
  return fail(Fault::config,
              "`{}` left inputs whose outputs may already be stored at {}, which is no longer the route's "
              "destination. Restore that destination until they are settled, or start once with "
              "--forget-destination to handle them again",
              holder.name, holder.destination);
}

}  // namespace ackbridge::route
