#include "queue/remote/guest.h"

#include "core/json_text.h"
#include "json/document.h"
#include "queue/payload/names.h"
#include "queue/payload/payload.h"

namespace ackbridge::queue::remote {

std::unexpected<Error> unknown(Text call) {
  return fail(Fault::config, "no call `{}` is known here", printable(call));
}

Status check_destinations(const Destinations& destinations) {
  for (const Destination& destination : destinations) RETURN_IF_FAILED(check_name("queue", destination.name));
  return {};
}

Result<Outbox> to_outbox(std::span<const Record> records, const Destinations& destinations) {
  static const auto encoder = make_payload_encoder();
  Outbox outbox;
  for (const auto& [slot, partition, id, payload] : records) {
    if (slot >= destinations.size() || destinations[slot].name.empty() || !json::is_valid(payload)) {
      return fail(Fault::rejected, "an output has no queue, or is not JSON");
    }
    RETURN_IF_FAILED(outbox.add({slot, {.payload = payload}, id, partition}, *encoder));
  }
  return outbox;
}

}  // namespace ackbridge::queue::remote
