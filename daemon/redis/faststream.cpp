// FastStream's one field: a binary frame, an older JSON form, or a bare body.
#include "core/big_endian.h"
#include "core/json_text.h"
#include "json/base64.h"
#include "redis/formats.h"

namespace ackbridge::redis {
namespace {

// The magic, a 16-bit version, and the 32-bit offsets of the headers and of the body.
constexpr std::string_view magic = "\211BIN\r\n\032\n";
constexpr size_t head_size = 18;

// The size of the first `count` characters, or more than `text` has.
size_t size_of_characters(std::string_view text, size_t count) {
  size_t size = 0;
  for (; count > 0; --count) {
    ++size;
    while (size < text.size() && (text[size] & 0xc0) == 0x80) ++size;
  }
  return size;
}

// Whether `section` is exactly a count and that many pairs.
bool read_pairs(std::string_view section, bool lengths_count_characters, std::vector<Field>& headers) {
  headers.clear();
  size_t count = big_endian_at<uint16_t>(section, 0);
  section.remove_prefix(2);
  for (; count > 0; --count) {
    Field& header = headers.emplace_back();
    for (std::string_view* text : {&header.name, &header.value}) {
      if (section.size() < 2) return false;
      size_t size = big_endian_at<uint16_t>(section, 0);
      section.remove_prefix(2);
      if (lengths_count_characters) size = size_of_characters(section, size);
      if (size > section.size()) return false;
      *text = section.substr(0, size);
      section.remove_prefix(size);
    }
  }
  return section.empty();
}

Status read_frame(Reading& reading, std::string_view frame) {
  const auto damaged = [](std::string_view why) {
    return fail(Fault::rejected, "the FastStream frame is damaged: {}", why);
  };
  if (frame.size() < head_size + 2) return damaged("it is cut short");
  if (const auto version = big_endian_at<uint16_t>(frame, 8); version != 1) {
    return fail(Fault::rejected, "the FastStream frame has the unknown version {}", version);
  }
  const size_t headers_at = big_endian_at<uint32_t>(frame, 10);
  const size_t body_at = big_endian_at<uint32_t>(frame, 14);
  if (headers_at < head_size || body_at < headers_at + 2 || body_at > frame.size()) {
    return damaged("its offsets point outside it");
  }
  // FastStream's own writer counts characters.
  const std::string_view section = frame.substr(headers_at, body_at - headers_at);
  if (!read_pairs(section, false, reading.headers) && !read_pairs(section, true, reading.headers)) {
    return damaged("its headers do not end where its body begins");
  }
  reading.body = frame.substr(body_at);
  return {};
}

// {"data": "...", "headers": {...}}. An object with any other member is a body of its own.
bool read_older_form(Reading& reading, std::string_view text) {
  if (!text.contains(R"("data")")) return false;
  const auto document = json::Document::parse(text, {.depth = 2});
  if (!document || !document->root().is_object()) return false;
  const json::Value* data = document->root().find("data");
  const json::Value* headers = document->root().find("headers");
  if (data == nullptr || !data->is_string() || (headers != nullptr && !headers->is_object())) return false;
  for (const json::Value& member : document->root()) {
    if (&member != data && &member != headers) return false;
  }
  reading.body = reading.keep(data->string);
  if (headers == nullptr) return true;
  for (const json::Value& header : *headers) {
    reading.headers.push_back({reading.keep(header.key), json::bytes_of(header, reading.arena)});
  }
  return true;
}

}  // namespace

Status read_faststream(Reading& reading) {
  VALUE_OR_RETURN(data, reading.require(faststream_field));
  if (data->value.starts_with(magic)) {
    RETURN_IF_FAILED(read_frame(reading, data->value));
  } else if (!read_older_form(reading, data->value)) {
    reading.body = data->value;
  }
  reading.keep_others({data});
  return {};
}

Status write_faststream(const Output& output, Writing& writing) {
  const Message& message = output.message;
  size_t body_at = head_size + 2;
  for (const auto& [name, value] : message.headers) {
    // FastStream would take the whole frame for the body.
    if (std::max(name.size(), value.size()) > UINT16_MAX || !is_utf8(name) || !is_utf8(value)) {
      return fail(Fault::rejected, "a FastStream header is UTF-8 of at most 65535 bytes, and `{}` is not",
                  printable(name));
    }
    body_at += 4 + name.size() + value.size();
  }
  if (message.headers.size() > UINT16_MAX || body_at > body_bytes_max) {
    return fail(Fault::rejected, "the headers are too many for a FastStream frame");
  }

  std::string& bytes = writing.bytes;
  writing.begin(1);
  append_argument(bytes, faststream_field);
  append_length(bytes, '$', body_at + message.body.size());
  bytes += magic;
  append_big_endian<uint16_t>(bytes, 1);
  append_big_endian<uint32_t>(bytes, head_size);
  append_big_endian<uint32_t>(bytes, body_at);
  append_big_endian<uint16_t>(bytes, message.headers.size());
  for (const Field& header : message.headers) {
    for (const std::string_view text : {header.name, header.value}) {
      append_big_endian<uint16_t>(bytes, text.size());
      bytes += text;
    }
  }
  bytes.append(message.body) += "\r\n";
  return {};
}

}  // namespace ackbridge::redis
