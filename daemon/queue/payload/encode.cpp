#include <algorithm>
#include <array>

#include "core/json_text.h"
#include "json/base64.h"
#include "json/document.h"
#include "queue/payload/names.h"
#include "queue/payload/payload.h"
#include "queue/payload/reserved.h"

namespace ackbridge::queue {
namespace {

void append_headers_member(std::string& json, std::span<const Field> headers) {
  const bool as_pairs = !std::ranges::all_of(headers, is_utf8, &Field::name);
  json += as_pairs ? R"("_headers":[)" : R"("_headers":{)";
  for (const auto& [name, value] : headers) {
    if (as_pairs) json += '[';
    json::append_bytes(json, name);
    json += as_pairs ? ',' : ':';
    json::append_bytes(json, value);
    json += as_pairs ? "]," : ",";
  }
  json.back() = as_pairs ? ']' : '}';
}

bool has_reserved_member(std::string_view json) {
  if (!reserved::may_occur_in(json)) return false;
  const auto document = json::Document::parse(json, {.depth = 1});
  return document && std::ranges::any_of(std::array{reserved::headers, reserved::body, reserved::body_base64},
                                         [&](auto name) { return document->root().find(name) != nullptr; });
}

void close_wrapper(std::string& json, std::span<const Field> headers) {
  if (!headers.empty()) {
    json += ',';
    append_headers_member(json, headers);
  }
  json += '}';
}

// False, with nothing appended, if the payload would not be JSON.
bool append_json_body(std::string& json, std::string_view body, std::span<const Field> headers) {
  if (!json::is_valid(body)) return false;
  const bool needs_wrapper = has_reserved_member(body);
  if (headers.empty() && !needs_wrapper) {
    json += body;
    return true;
  }
  const size_t begin = body.find_first_not_of(json::whitespace);
  if (body[begin] == '{' && !needs_wrapper) {
    json += body.substr(0, begin + 1);
    append_headers_member(json, headers);
    if (body[body.find_first_not_of(json::whitespace, begin + 1)] != '}') json += ',';
    json += body.substr(begin + 1);
    return true;
  }
  const size_t start = json.size();
  const size_t end = body.find_last_not_of(json::whitespace) + 1;
  json += body.substr(0, begin);
  json += R"({"_body":)";
  json += body.substr(begin, end - begin);
  close_wrapper(json, headers);
  json += body.substr(end);
  // The wrapper is one more level, which takes the very deepest bodies over the limit.
  if (body.size() < 2 * json::nesting_max || json::is_valid(std::string_view(json).substr(start)))
    return true;
  json.resize(start);
  return false;
}

class PayloadEncoder final : public Encoder {
 public:
  Status encode(const Output& output, std::string& bytes) const override {
    RETURN_IF_FAILED(check_name("partition", output.partition));
    RETURN_IF_FAILED(check_id("id", output.id));
    const Message& message = output.message;
    if (!message.payload.empty()) {
      bytes += message.payload;
      return {};
    }
    size_t size = message.body.size();
    for (const auto& [name, value] : message.headers) size += name.size() + value.size();
    if (size > body_bytes_max) {
      return fail(Fault::rejected, "a message of {} bytes is over the limit of {}", size, body_bytes_max);
    }
    if (!append_json_body(bytes, message.body, message.headers)) {
      bytes += R"({"_body_base64":)";
      json::append_base64_string(bytes, message.body);
      close_wrapper(bytes, message.headers);
    }
    return {};
  }
};

}  // namespace

std::unique_ptr<Encoder> make_payload_encoder() { return std::make_unique<PayloadEncoder>(); }

}  // namespace ackbridge::queue
