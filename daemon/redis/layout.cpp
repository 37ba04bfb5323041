#include "redis/layout.h"

#include <openssl/evp.h>
#include <simdjson.h>

#include <algorithm>

#include "core/json_text.h"
#include "redis/resp.h"

namespace ackbridge::redis {
namespace {

constexpr std::string_view payload_field = "_payload";
constexpr std::string_view header_prefix = "h:";

// Every field but the body becomes a header, so that none is dropped.
void split_entry(Message& message, const Field& body, std::string_view prefix, Arena& arena) {
  message.body = body.value;
  if (message.entry.size() == 1) return;
  const std::span headers = arena.make<Field>(message.entry.size() - 1);
  auto header = headers.begin();
  for (const Field& field : message.entry) {
    if (&field == &body) continue;
    *header++ = {field.name.substr(field.name.starts_with(prefix) ? prefix.size() : 0), field.value};
  }
  message.headers = headers;
}

Status fields_to_json(std::span<const Field> fields, std::string& json) {
  json = '{';
  for (const auto& [name, value] : fields) {
    if (!is_utf8(name)) return fail(Fault::rejected, "the field name `{}` is not UTF-8", printable(name));
    if (json.size() > 1) json += ',';
    append_json_string(json, name);
    json += ':';
    if (is_utf8(value)) {
      append_json_string(json, value);
      continue;
    }
    json += R"({"base64":")";
    const size_t start = json.size();
    json.resize(start + (value.size() + 2) / 3 * 4);
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(json.data() + start),
                    reinterpret_cast<const unsigned char*>(value.data()), static_cast<int>(value.size()));
    json += "\"}";
  }
  json += '}';
  return {};
}

// Strings lose their quotes; any other value keeps its JSON text.
Status json_to_fields(std::string_view json, Command& fields) {
  thread_local simdjson::ondemand::parser parser;
  const simdjson::padded_string padded(json);
  simdjson::ondemand::document document;
  simdjson::ondemand::object object;
  if (parser.iterate(padded).get(document) != simdjson::SUCCESS ||
      document.get(object) != simdjson::SUCCESS) {
    return fail(Fault::rejected, "`format: fields` needs a body that is a JSON object");
  }
  for (auto member : object) {
    std::string_view name;
    std::string_view text;
    simdjson::ondemand::value value;
    simdjson::ondemand::json_type type{};
    auto error = member.unescaped_key().get(name);
    if (error == simdjson::SUCCESS) error = member.value().get(value);
    if (error == simdjson::SUCCESS) error = value.type().get(type);
    if (error == simdjson::SUCCESS && type == simdjson::ondemand::json_type::string) {
      error = value.get_string().get(text);
    } else if (error == simdjson::SUCCESS) {
      error = value.raw_json().get(text);
      text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    }
    if (error != simdjson::SUCCESS) {
      return fail(Fault::rejected, "`format: fields` needs a body that is JSON: {}",
                  simdjson::error_message(error));
    }
    fields.add(name, text);
  }
  if (!document.at_end())
    return fail(Fault::rejected, "`format: fields`: the body goes on after its JSON object");
  return {};
}

class EntryEncoder final : public Encoder {
 public:
  explicit EntryEncoder(const Destination& destination) : layout_(destination.layout) {
    for (const std::string_view argument :
         {std::string_view("XADD"), std::string_view(destination.name), {"*"}}) {
      append_argument(start_, argument);
    }
  }

  Status encode(const Output& output, std::string& bytes) const override {
    const Message& message = output.message;
    if (layout_.name == "auto" && layout_.body_field.empty() && !message.entry.empty()) {
      begin(bytes, message.entry.size());
      append_fields(bytes, "", message.entry);
      return {};
    }
    if (message.body.size() > body_bytes_max) {
      return fail(Fault::rejected, "the body has {} bytes; the limit is {}", message.body.size(),
                  body_bytes_max);
    }
    if (layout_.name == "fields") {
      Command fields;
      RETURN_IF_FAILED(json_to_fields(message.body, fields));
      if (fields.size() == 0)
        return fail(Fault::rejected, "the body is `{{}}`, and a stream entry needs a field");
      begin(bytes, fields.size() / 2 + message.headers.size());
      bytes += fields.arguments();
      append_fields(bytes, header_prefix, message.headers);
      return {};
    }
    const bool is_named = !layout_.body_field.empty();
    begin(bytes, 1 + message.headers.size());
    append_argument(bytes, is_named ? layout_.body_field : payload_field);
    append_argument(bytes, message.body);
    append_fields(bytes, is_named ? "" : header_prefix, message.headers);
    return {};
  }

 private:
  void begin(std::string& bytes, size_t field_count) const {
    append_length(bytes, '*', 3 + 2 * field_count);
    bytes += start_;
  }

  static void append_fields(std::string& bytes, std::string_view prefix, std::span<const Field> fields) {
    for (const Field& field : fields) {
      append_argument(bytes, prefix, field.name);
      append_argument(bytes, field.value);
    }
  }

  Layout layout_;
  std::string start_;
};

}  // namespace

Decoder::Decoder(const Subscription& subscription)
    : layout_(subscription.layout),
      is_needed_(subscription.needs_body || subscription.key_of || layout_.name != "auto" ||
                 !layout_.body_field.empty()) {}

Result<size_t> Decoder::decode(Message& message, Arena& arena) {
  for (const Field& field : message.entry) {
    if (field.value.size() > body_bytes_max) {
      return fail(Fault::rejected, "the field `{}` has {} bytes; the limit is {}", printable(field.name),
                  field.value.size(), body_bytes_max);
    }
  }
  if (!is_needed_) return 0;
  const bool is_named = !layout_.body_field.empty();
  if (layout_.name != "fields") {
    const std::string_view name = is_named ? layout_.body_field : payload_field;
    const auto body = std::ranges::find(message.entry, name, &Field::name);
    if (body != message.entry.end()) {
      split_entry(message, *body, is_named ? "" : header_prefix, arena);
      return message.headers.size_bytes();
    }
    if (is_named || layout_.name != "auto") return fail(Fault::rejected, "the entry has no field `{}`", name);
  }
  RETURN_IF_FAILED(fields_to_json(message.entry, scratch_));
  message.body = arena.copy(scratch_);
  return scratch_.size();
}

std::unique_ptr<Encoder> make_encoder(const Destination& destination) {
  return std::make_unique<EntryEncoder>(destination);
}

}  // namespace ackbridge::redis
