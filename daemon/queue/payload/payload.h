// A queue holds one JSON value per message, and no headers. This is how any body and headers fit in it:
//
//   any JSON, no headers                 the body itself
//   an object, with headers              {"_headers":{"name":"value"}, ...its own members}
//   other JSON with headers, or an
//   object with a reserved member        {"_body":BODY,"_headers":{...}}
//   anything else                        {"_body_base64":"...","_headers":{...}}
//
// A header value that is not UTF-8 is {"base64":"..."}. If a name is not, `_headers` is a list of
// [name, value] pairs. Whitespace around a JSON body stays around the payload.
#pragma once

#include <memory>
#include <string_view>

#include "core/arena.h"
#include "core/message.h"
#include "core/outbox.h"

namespace ackbridge::queue {

// Appends the payload, which is `Message::payload` itself where that is set. Refuses a partition or id
// that a queue cannot hold (see names.h), and a body and headers over `body_bytes_max`.
std::unique_ptr<Encoder> make_payload_encoder();

// `payload` must be JSON. Sets `body`, `headers` and `payload`, which point into it or into `arena`.
// A payload that is in none of the forms above is the body as it is, so this cannot fail.
[[nodiscard]] Message decode_payload(std::string_view payload, Arena& arena);

// Without `needs_body`, only `payload` is set.
inline Message message_of(std::string_view payload, bool needs_body, Arena& arena) {
  return needs_body ? decode_payload(payload, arena) : Message{.payload = payload};
}

}  // namespace ackbridge::queue
