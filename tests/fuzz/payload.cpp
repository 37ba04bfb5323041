// The payload convention, and the JSON reader below it. An input is a body, then headers.
#include "queue/payload/payload.h"

#include "fuzz/fuzz.h"
#include "json/document.h"

namespace ackbridge::fuzz {
namespace {

void require_round_trip(const Message& message) {
  static const auto encoder = queue::make_payload_encoder();
  std::string stored;
  require(encoder->encode({.message = message, .partition = "p"}, stored).has_value());
  require(json::is_valid(stored));
  Arena arena;
  const Message back = queue::decode_payload(stored, arena);
  require(back.body == message.body);
  require(same_fields(back.headers, message.headers));
}

void require_valid_parts(const json::Value& value) {
  require(json::is_valid(value.text));
  std::ignore = value.integer();
  for (const json::Value& part : value) require_valid_parts(part);
}

}  // namespace

void payload(std::string_view input) {
  Pieces pieces(input);
  const std::string_view body = pieces.next();
  require_round_trip({.body = body, .headers = pieces.fields()});

  const auto document = json::Document::parse(body, {.depth = 4});
  require(document.has_value() == json::is_valid(body));
  if (!document) return;
  require_valid_parts(document->root());
  // As a producer might have pushed it.
  Arena arena;
  const Message pushed = queue::decode_payload(body, arena);
  require_round_trip({.body = pushed.body, .headers = pushed.headers});
}

}  // namespace ackbridge::fuzz
