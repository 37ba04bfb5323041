// The host's side of a remote daemon's Source or Sink. It trusts nothing that the guest sends.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "core/broker.h"

namespace ackbridge::queue::remote {

class Guest {
 public:
  virtual ~Guest() = default;
  // Any thread. The first call must be `open`. Takes and returns packed values.
  virtual Result<std::string> answer(std::string_view call, std::string_view arguments) = 0;

  std::atomic<Clock::time_point> heard_at = Clock::now();
};

std::unique_ptr<Guest> make_source_guest(Broker& queue, std::string name);
std::unique_ptr<Guest> make_sink_guest(Broker& queue, std::string name);

}  // namespace ackbridge::queue::remote
