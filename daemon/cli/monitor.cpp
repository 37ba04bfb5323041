#include "cli/monitor.h"

#include "core/log.h"

namespace ackbridge::cli {

using namespace std::chrono_literals;

Monitor::Monitor(std::string name, std::shared_ptr<Broker> broker)
    : broker_(std::move(broker)), report_{std::move(name), broker_->address()}, thread_([this] {
        while (!stop_.wait_for(ping() ? 1000ms : 250ms)) {
        }
      }) {}

admin::BrokerReport Monitor::report() const {
  const std::lock_guard lock(mutex_);
  return report_;
}

bool Monitor::ping() {
  const Status status = broker_->ping();
  const std::lock_guard lock(mutex_);
  if (status && !report_.connected) log::info("broker `{}`: connected to {}", report_.name, report_.address);
  if (!status && (report_.connected || status.error().message != report_.last_error)) {
    report_.last_error = status.error().message;
    log::warn("waiting: {}", report_.last_error);
  }
  return report_.connected = status.has_value();
}

}  // namespace ackbridge::cli
