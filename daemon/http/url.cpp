// cpp-httplib's own functions for this have no name that all of its supported versions share.
#include "http/url.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <ranges>

namespace ackbridge::http {

std::string percent_encode(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if ((byte < 0x80 && std::isalnum(byte) != 0) || byte == '-' || byte == '_' || byte == '.' ||
        byte == '~') {
      text += static_cast<char>(byte);
    } else {
      text += fmt::format("%{:02X}", byte);
    }
  }
  return text;
}

std::string percent_decode(std::string_view text) {
  std::string bytes;
  for (const char* at = text.begin(); at != text.end(); ++at) {
    unsigned char byte = 0;
    if (*at == '%' && text.end() - at > 2 && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3) {
      bytes += static_cast<char>(byte);
      at += 2;
    } else {
      bytes += *at;
    }
  }
  return bytes;
}

std::vector<std::string> path_of(std::string_view target) {
  std::string_view path = target.substr(0, target.find('?'));
  if (path.starts_with('/')) path.remove_prefix(1);
  if (path.ends_with('/')) path.remove_suffix(1);
  std::vector<std::string> segments;
  segments.reserve(8);
  for (const auto segment : std::views::split(path, '/')) {
    segments.push_back(percent_decode(std::string_view(segment)));
  }
  return segments;
}

Pairs query_of(std::string_view target) {
  const size_t mark = target.find('?');
  if (mark == std::string_view::npos) return {};
  std::string query(target.substr(mark + 1));
  std::ranges::replace(query, '+', ' ');
  Pairs pairs;
  pairs.reserve(8);
  for (const auto part : std::views::split(query, '&')) {
    const std::string_view pair(part);
    const size_t equals = std::min(pair.find('='), pair.size());
    pairs.emplace_back(percent_decode(pair.substr(0, equals)),
                       percent_decode(pair.substr(std::min(equals + 1, pair.size()))));
  }
  return pairs;
}

}  // namespace ackbridge::http
