// Entry layouts. An input is a format, a body field, and an entry's fields.
#include <map>

#include "fuzz/fuzz.h"
#include "json/document.h"
#include "redis/layout.h"
#include "redis/resp.h"

namespace ackbridge::fuzz {
namespace {

enum class Keeps { meaning, body, body_and_headers };

const std::map<std::string, Keeps> formats{{"auto", Keeps::body_and_headers},
                                           {"ruststream", Keeps::body_and_headers},
                                           {"faststream", Keeps::body_and_headers},
                                           {"bento", Keeps::body},
                                           {"watermill", Keeps::body},
                                           {"fields", Keeps::meaning},
                                           {"spring", Keeps::meaning},
                                           {"spring_jdk", Keeps::meaning}};

// Reads an XADD as strictly as Redis does.
std::vector<Field> fields_of_command(std::string_view command) {
  const auto length = [&](char kind) {
    const size_t end = command.find("\r\n");
    require(command.starts_with(kind) && end != std::string_view::npos);
    return redis::to_number(std::exchange(command, command.substr(end + 2)).substr(1));
  };
  std::vector<std::string_view> words(length('*'));
  for (std::string_view& word : words) {
    const size_t size = length('$');
    require(command.substr(size).starts_with("\r\n"));
    word = std::exchange(command, command.substr(size + 2)).substr(0, size);
  }
  require(command.empty() && words.size() >= 5 && words.size() % 2 == 1);
  std::vector<Field> fields;
  for (size_t at = 3; at < words.size(); at += 2) fields.push_back({words[at], words[at + 1]});
  return fields;
}

// Whatever a layout agrees to write, it must read again.
void require_readable(const Message& message, const Layout& layout) {
  std::string command;
  if (!redis::make_encoder({"out", layout})->encode({.message = message}, command)) return;
  const auto fields = fields_of_command(command);
  Message back{.entry = fields};
  Arena arena;
  const bool is_read = redis::Decoder({.layout = layout}).decode(back, arena).has_value();
  const Keeps keeps = layout.body_field.empty() ? formats.at(layout.name) : Keeps::body;
  if (keeps >= Keeps::body) require(is_read && back.body == message.body);
  if (keeps == Keeps::body_and_headers) require(same_fields(back.headers, message.headers));
}

}  // namespace

void layouts(std::string_view input) {
  Pieces pieces(input);
  const Layout layout{std::string(pieces.next()), std::string(pieces.next())};
  const auto fields = pieces.fields();
  if (fields.empty() || !formats.contains(layout.name)) return;

  Message message{.entry = fields};
  Arena arena;
  if (!redis::Decoder({.layout = layout}).decode(message, arena)) return;
  if (layout.name == "fields" && layout.body_field.empty()) require(json::is_valid(message.body));
  message.entry = {};
  for (const auto& [format, keeps] : formats) require_readable(message, {format});
  require_readable(message, layout);
}

}  // namespace ackbridge::fuzz
