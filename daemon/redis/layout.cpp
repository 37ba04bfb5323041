#include "redis/layout.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/json_text.h"
#include "json/base64.h"
#include "redis/formats.h"

namespace ackbridge::redis {
namespace {

constexpr std::string_view payload_field = "_payload";

Format format_of(const Layout& layout) {
  static const std::map<std::string_view, Format> formats{
      {"auto", Format::automatic}, {"ruststream", Format::ruststream}, {"bento", Format::bento},
      {"fields", Format::fields},  {"faststream", Format::faststream}, {"watermill", Format::watermill},
      {"spring", Format::spring},  {"spring_jdk", Format::spring_jdk}};
  return layout.body_field.empty() ? formats.at(layout.name) : Format::bento;
}

std::string body_field_of(const Layout& layout) {
  return layout.body_field.empty() ? "body" : layout.body_field;
}

// Only by a marker that no plain record would have: `body` and `payload` are none.
Format recognise(const Reading& reading) {
  if (reading.find(watermill_id_field) != nullptr &&
      (reading.find("payload") != nullptr || reading.find("metadata") != nullptr)) {
    return Format::watermill;
  }
  if (reading.find(faststream_field) != nullptr) return Format::faststream;
  if (reading.find(payload_field) != nullptr) return Format::ruststream;
  return has_spring_marker(reading.entry) ? Format::spring : Format::fields;
}

Status read_body_field(Reading& reading, std::string_view name, std::string_view prefix) {
  VALUE_OR_RETURN(body, reading.require(name));
  reading.body = body->value;
  reading.keep_others({body}, prefix);
  return {};
}

Status write_body_field(const Message& message, Writing& writing, std::string_view name,
                        std::string_view prefix) {
  writing.begin(1 + message.headers.size());
  // Of two fields with one name, readers take the last.
  const bool clashes = prefix.empty() && std::ranges::contains(message.headers, name, &Field::name);
  if (!clashes) writing.field(name, message.body);
  writing.fields(message.headers, prefix);
  if (clashes) writing.field(name, message.body);
  return {};
}

class EntryEncoder final : public Encoder {
 public:
  explicit EntryEncoder(const Destination& destination)
      : format_(format_of(destination.layout)),
        body_field_(body_field_of(destination.layout)),
        start_(Command("XADD", destination.name, "*").arguments()) {}

  Status encode(const Output& output, std::string& bytes) const override {
    const Message& message = output.message;
    Writing writing{start_, bytes};
    if (format_ == Format::automatic && !message.entry.empty()) {
      writing.begin(message.entry.size());
      writing.fields(message.entry);
      return {};
    }
    if (message.body.size() > body_bytes_max) {
      return fail(Fault::rejected, "the body has {} bytes; the limit is {}", message.body.size(),
                  body_bytes_max);
    }
    switch (format_) {
      case Format::automatic:
      case Format::ruststream:
        return write_body_field(message, writing, payload_field, header_prefix);
      case Format::bento:
        return write_body_field(message, writing, body_field_, {});
      case Format::fields:
        return write_fields(output, writing);
      case Format::faststream:
        return write_faststream(output, writing);
      case Format::watermill:
        return write_watermill(output, writing);
      case Format::spring:
      case Format::spring_jdk:
        return write_spring(output, writing, format_ == Format::spring_jdk);
    }
    std::unreachable();
  }

 private:
  Format format_;
  std::string body_field_;
  std::string start_;
};

}  // namespace

const Field* Reading::find(std::string_view name) const {
  for (const Field& field : std::views::reverse(entry)) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

Result<const Field*> Reading::require(std::string_view name) const {
  if (const Field* field = find(name)) return field;
  return fail(Fault::rejected, "the entry has no field `{}`", name);
}

void Reading::keep_others(std::initializer_list<const Field*> used, std::string_view prefix) {
  for (const Field& field : entry) {
    if (std::ranges::contains(used, &field)) continue;
    headers.push_back({field.name.substr(field.name.starts_with(prefix) ? prefix.size() : 0), field.value});
  }
}

Status read_fields(Reading& reading, std::span<const Field> fields) {
  std::string& json = reading.scratch = '{';
  for (const auto& [name, value] : fields) {
    if (!is_utf8(name)) return fail(Fault::rejected, "the field name `{}` is not UTF-8", printable(name));
    if (json.size() > 1) json += ',';
    append_json_string(json, name);
    json::append_bytes(json += ':', value);
  }
  reading.body = reading.keep(json += '}');
  return {};
}

Status write_fields(const Output& output, Writing& writing) {
  const auto document = json::Document::parse(output.message.body, {.depth = 2});
  if (!document || !document->root().is_object()) {
    return fail(Fault::rejected, "`format: fields` needs a body that is a JSON object{}",
                document ? "" : ": " + document.error().message);
  }
  const size_t count = document->root().size();
  if (count == 0) return fail(Fault::rejected, "the body is `{{}}`, and a stream entry needs a field");
  writing.begin(count + output.message.headers.size());
  Arena arena;
  for (const json::Value& member : document->root()) {
    writing.field(member.key, member.is_string() ? member.string : json::bytes_of(member, arena));
  }
  writing.fields(output.message.headers, header_prefix);
  return {};
}

Decoder::Decoder(const Subscription& subscription)
    : format_(format_of(subscription.layout)),
      body_field_(body_field_of(subscription.layout)),
      is_needed_(subscription.needs_body || subscription.key_of || format_ != Format::automatic) {}

Result<size_t> Decoder::decode(Message& message, Arena& arena) {
  for (const Field& field : message.entry) {
    if (field.value.size() > body_bytes_max) {
      return fail(Fault::rejected, "the field `{}` has {} bytes; the limit is {}", printable(field.name),
                  field.value.size(), body_bytes_max);
    }
  }
  if (!is_needed_) return 0;

  headers_.clear();
  Reading reading{message.entry, arena, headers_, scratch_};
  const Status read = [&] {
    switch (format_ == Format::automatic ? recognise(reading) : format_) {
      case Format::ruststream:
        return read_body_field(reading, payload_field, header_prefix);
      case Format::bento:
        return read_body_field(reading, body_field_, {});
      case Format::faststream:
        return read_faststream(reading);
      case Format::watermill:
        return read_watermill(reading);
      case Format::spring:
      case Format::spring_jdk:
        return read_spring(reading);
      default:
        return read_fields(reading, reading.entry);
    }
  }();
  if (!read) return std::unexpected(read.error());
  message.body = reading.body;
  if (!headers_.empty()) {
    const std::span headers = arena.make<Field>(headers_.size());
    std::ranges::copy(headers_, headers.begin());
    message.headers = headers;
  }
  return reading.kept + message.headers.size_bytes();
}

std::unique_ptr<Encoder> make_encoder(const Destination& destination) {
  return std::make_unique<EntryEncoder>(destination);
}

}  // namespace ackbridge::redis
