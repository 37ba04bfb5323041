// Watermill's three fields: an id, the body, and the headers as a MessagePack map.
#include <algorithm>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <msgpack.hpp>

#include "redis/formats.h"

namespace ackbridge::redis {
namespace {

// Takes one map of strings, or nil, and stops at anything else. It allocates nothing for a claimed size.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): msgpack calls a visitor by its own type.
struct MetadataVisitor : msgpack::null_visitor {
  bool start_map(uint32_t) { return !std::exchange(is_inside, true); }
  bool visit_str(const char* text, uint32_t size) {
    if (!is_inside) return false;
    (is_name ? headers.emplace_back().name : headers.back().value) = {text, size};
    is_name = !is_name;
    return true;
  }
  bool visit_bin(const char* bytes, uint32_t size) { return visit_str(bytes, size); }
  [[nodiscard]] bool visit_nil() const { return !is_inside; }
  static bool visit_boolean(bool) { return false; }
  static bool visit_positive_integer(uint64_t) { return false; }
  static bool visit_negative_integer(int64_t) { return false; }
  static bool visit_float32(float) { return false; }
  static bool visit_float64(double) { return false; }
  static bool visit_ext(const char*, uint32_t) { return false; }
  static bool start_array(uint32_t) { return false; }

  std::vector<Field>& headers;
  bool is_inside = false;
  bool is_name = true;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

struct Appender {
  void write(const char* data, size_t size) { bytes.append(data, size); }
  std::string bytes;
};

}  // namespace

Status read_watermill(Reading& reading) {
  RETURN_IF_FAILED(reading.require(watermill_id_field));
  const Field* payload = reading.find("payload");
  const Field* metadata = reading.find("metadata");
  if (payload != nullptr) reading.body = payload->value;
  if (metadata != nullptr && !metadata->value.empty()) {
    const std::string_view packed = metadata->value;
    MetadataVisitor visitor{{}, reading.headers};
    size_t end = 0;
    if (!msgpack::parse(packed.data(), packed.size(), end, visitor) || end != packed.size()) {
      return fail(Fault::rejected,
                  "the Watermill `metadata` is damaged: it is not a MessagePack map of strings");
    }
  }
  reading.keep_others({payload, metadata});  // The id among them, so that it is written again.
  return {};
}

Status write_watermill(const Output& output, Writing& writing) {
  const auto headers = output.message.headers;
  std::string_view id = output.id;
  const auto ids = std::ranges::count(headers, watermill_id_field, &Field::name);
  Appender metadata;
  msgpack::packer packer(metadata);
  if (std::ssize(headers) > ids) packer.pack_map(headers.size() - ids);
  for (const Field& header : headers) {
    if (header.name == watermill_id_field) {
      id = header.value;
      continue;
    }
    for (const std::string_view text : {header.name, header.value}) {
      packer.pack_str(text.size()).pack_str_body(text.data(), text.size());
    }
  }

  thread_local boost::uuids::random_generator_mt19937 generator;
  writing.begin(3);
  if (id.empty() && ids == 0) {
    writing.field(watermill_id_field, to_string(generator()));
  } else {
    writing.field(watermill_id_field, id);
  }
  writing.field("metadata", metadata.bytes);
  writing.field("payload", output.message.body);
  return {};
}

}  // namespace ackbridge::redis
