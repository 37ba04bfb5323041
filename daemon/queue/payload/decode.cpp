#include <algorithm>
#include <initializer_list>
#include <optional>

#include "json/base64.h"
#include "json/document.h"
#include "queue/payload/payload.h"
#include "queue/payload/reserved.h"

namespace ackbridge::queue {
namespace {

std::string_view join(std::initializer_list<std::string_view> parts, Arena& arena) {
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  const std::span<char> joined = arena.make<char>(size);
  auto into = joined.begin();
  for (const std::string_view part : parts) into = std::ranges::copy(part, into).out;
  return {joined.data(), size};
}

std::optional<std::span<const Field>> decode_headers(std::string_view text, Arena& arena) {
  const auto document = json::Document::parse(text, {.depth = 3});
  if (!document) return std::nullopt;
  const json::Value& headers = document->root();
  if (!headers.is_object() && !headers.is_array()) return std::nullopt;
  const std::span<Field> fields = arena.make<Field>(headers.size());
  auto field = fields.begin();
  for (const json::Value& header : headers) {
    if (headers.is_object()) {
      *field++ = {arena.copy(header.key), json::bytes_of(header, arena)};
    } else if (header.is_array() && header.size() == 2) {
      auto part = header.begin();
      field->name = json::bytes_of(*part, arena);
      ++part;
      field++->value = json::bytes_of(*part, arena);
    } else {
      return std::nullopt;
    }
  }
  return fields;
}

// Cuts out the member and one comma next to it, and nothing else.
std::string_view without_member(std::string_view payload, const json::Value& member, Arena& arena) {
  size_t begin = static_cast<size_t>(member.key_begin - payload.begin());
  size_t end = static_cast<size_t>(member.text.end() - payload.begin());
  const size_t before = payload.find_last_not_of(json::whitespace, begin - 1);
  const size_t after = payload.find_first_not_of(json::whitespace, end);
  if (payload[before] == ',') {
    begin = before;
  } else if (payload[after] == ',') {
    end = after + 1;
  }
  return join({payload.substr(0, begin), payload.substr(end)}, arena);
}

std::optional<Message> unwrap(std::string_view payload, Arena& arena) {
  const auto document = json::Document::parse(payload, {.depth = 1});
  if (!document) return std::nullopt;
  const json::Value& root = document->root();
  Message message{.body = payload, .payload = payload};

  const json::Value* headers = root.find(reserved::headers);
  if (headers != nullptr) {
    const auto fields = decode_headers(headers->text, arena);
    if (!fields) return std::nullopt;
    message.headers = *fields;
  }
  const bool is_wrapper = root.descendants == (headers != nullptr ? 2 : 1);
  const json::Value* body = is_wrapper ? root.find(reserved::body) : nullptr;
  const json::Value* encoded = is_wrapper ? root.find(reserved::body_base64) : nullptr;
  if (body != nullptr) {
    message.body =
        root.text.size() == payload.size()
            ? body->text
            : join({{payload.begin(), root.text.begin()}, body->text, {root.text.end(), payload.end()}},
                   arena);
  } else if (encoded != nullptr) {
    const auto bytes = json::decode_base64(*encoded, arena);
    if (!bytes) return std::nullopt;
    message.body = *bytes;
  } else if (headers != nullptr) {
    message.body = without_member(payload, *headers, arena);
  }
  return message;
}

}  // namespace

Message decode_payload(std::string_view payload, Arena& arena) {
  if (reserved::may_occur_in(payload)) {
    if (const auto message = unwrap(payload, arena)) return *message;
  }
  return {.body = payload, .payload = payload};
}

}  // namespace ackbridge::queue
