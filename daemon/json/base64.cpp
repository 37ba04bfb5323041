#include "json/base64.h"

#include <openssl/evp.h>

#include <algorithm>

#include "core/json_text.h"

namespace ackbridge::json {

void append_base64_string(std::string& json, std::string_view bytes) {
  json += '"';
  const size_t start = json.size();
  json.resize(start + (bytes.size() + 2) / 3 * 4 + 1);  // OpenSSL ends with a NUL.
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(&json[start]),
                  reinterpret_cast<const unsigned char*>(bytes.begin()), static_cast<int>(bytes.size()));
  json.back() = '"';
}

std::optional<std::string> from_base64(std::string_view text) {
  // OpenSSL skips blanks at either end, and reads `=` as zero bits wherever it stands.
  const size_t padding = text.size() - std::min(text.find('='), text.size());
  if (text.size() % 4 != 0 || padding > 2 || (padding > 0 && text.back() != '=')) return std::nullopt;
  std::string bytes(text.size() / 4 * 3, '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.begin()), static_cast<int>(text.size()));
  if (size != static_cast<int>(bytes.size())) return std::nullopt;
  bytes.resize(bytes.size() - padding);
  return bytes;
}

std::optional<std::string_view> decode_base64(const Value& value, Arena& arena) {
  const auto bytes = value.is_string() ? from_base64(value.string) : std::nullopt;
  return bytes ? std::optional(arena.copy(*bytes)) : std::nullopt;
}

void append_bytes(std::string& json, std::string_view bytes) {
  if (is_utf8(bytes)) {
    append_json_string(json, bytes);
  } else {
    json += R"({"base64":)";
    append_base64_string(json, bytes);
    json += '}';
  }
}

std::string_view bytes_of(const Value& value, Arena& arena) {
  if (value.is_string()) return arena.copy(value.string);
  if (const Value* encoded = value.find("base64"); encoded != nullptr && value.descendants == 1) {
    if (const auto bytes = decode_base64(*encoded, arena)) return *bytes;
  }
  return value.text;
}

}  // namespace ackbridge::json
