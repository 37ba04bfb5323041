#include "config/url.h"

#include <libpq-fe.h>

#include <memory>

#include "config/spelling.h"

namespace ackbridge::config {

std::string scheme_of(std::string_view url) {
  const size_t end = url.find("://");
  return end == std::string_view::npos ? "" : lower_case(url.substr(0, end));
}

std::optional<std::map<std::string, std::string>> split_url(std::string_view url) {
  const std::string as_postgresql = "postgresql" + std::string(url.substr(scheme_of(url).size()));
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(as_postgresql.c_str(), nullptr), PQconninfoFree);
  if (!options) return {};
  std::map<std::string, std::string> parts;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) parts[option->keyword] = option->val;
  }
  // A bare `@` or `/` in a password moves the rest of it to where an error would show it.
  const std::string_view before_query = url.substr(0, url.rfind('?'));
  const size_t last_at = before_query.rfind('@');
  if (last_at != std::string_view::npos && url.find_first_of("@/", url.find("://") + 3) != last_at) return {};
  return parts;
}

}  // namespace ackbridge::config
