#include "cli/listeners.h"

#include <algorithm>

#include "cli/discard.h"
#include "http/server.h"

namespace ackbridge::cli {

Status Listeners::replace(const std::vector<Order>& orders) {
  std::vector<Entry> next;
  for (const Order& order : orders) {
    const auto same = std::ranges::find(entries_, order.fingerprint,
                                        [](const Entry& entry) { return entry.order.fingerprint; });
    const auto frees_its_port = [&](const Entry& entry) {
      return entry.order.settings.port == order.settings.port &&
             !std::ranges::contains(orders, entry.order.fingerprint, &Order::fingerprint);
    };
    Running running;
    if (same != entries_.end()) {
      running = same->running;
    } else if (std::ranges::any_of(entries_, frees_its_port)) {
      RETURN_IF_FAILED(http::Server::check(order.settings));
    } else {
      VALUE_OR_RETURN(started, order.start());
      running = std::move(started);
    }
    next.emplace_back(order, std::move(running));
  }
  discard(std::exchange(entries_, std::move(next)));
  return {};
}

Status Listeners::start_waiting() {
  Status status;
  for (auto& [order, running] : entries_) {
    if (running) continue;
    auto started = order.start();
    if (started) {
      running = std::move(*started);
    } else {
      status = std::unexpected(started.error());
    }
  }
  return status;
}

void Listeners::drain(Clock::time_point deadline) {
  std::vector<Running> stopping;
  for (auto& [order, running] : entries_) {
    if (!order.outlasts_drain) stopping.push_back(std::move(running));
  }
  discard(std::move(stopping))->wait_for(deadline - Clock::now());
}

}  // namespace ackbridge::cli
