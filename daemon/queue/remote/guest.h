// The host's side of a remote daemon's Source, Sink or Console. It trusts nothing that the guest sends.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "core/broker.h"
#include "queue/remote/bridge_wire.h"

namespace ackbridge::queue::remote {

using Text = std::string_view;

class Guest {
 public:
  virtual ~Guest() = default;
  // Any thread. The first call must be `open`. Takes and returns packed values.
  virtual Result<std::string> answer(Text call, Text arguments) = 0;

  std::atomic<Clock::time_point> heard_at = Clock::now();
};

std::unique_ptr<Guest> make_source_guest(Broker& queue, std::string name);
std::unique_ptr<Guest> make_sink_guest(Broker& queue, std::string name);
std::unique_ptr<Guest> make_console_guest(Broker& queue);

// Calls `function` on the unpacked arguments, and packs its result.
template <class... Arguments>
Result<std::string> serve(Text packed, const auto& function) {
  VALUE_OR_RETURN(arguments, unpack<std::tuple<Arguments...>>(packed));
  auto result = std::apply(function, arguments);
  RETURN_IF_FAILED(result);
  if constexpr (std::is_void_v<typename decltype(result)::value_type>) {
    return std::string();
  } else {
    return pack(*result);
  }
}

std::unexpected<Error> unknown(Text call);
Status check_destinations(const Destinations& destinations);
Result<Outbox> to_outbox(std::span<const Record> records, const Destinations& destinations);

}  // namespace ackbridge::queue::remote
