#include "redis/keys.h"

#include <fmt/format.h>

#include "config/redis_hash.h"

namespace ackbridge::redis {

std::string key_prefix(std::string_view stream) {
  return fmt::format("ackbridge:{{{}}}:", config::hash_tag_for(stream));
}

std::string key_prefix(std::string_view stream, std::string_view group) {
  std::string prefix = key_prefix(stream).append(stream) + ':';
  // Stream `a:b` with group `c` must differ from stream `a` with group `b:c`.
  for (const char letter : group) {
    prefix += letter == ':' ? "%3A" : letter == '%' ? "%25" : std::string(1, letter);
  }
  return prefix + ':';
}

std::string receipt_prefix(std::string_view stream, bool in_cluster) {
  return in_cluster || config::hashed_part(stream) != stream ? key_prefix(stream) : "ackbridge:";
}

}  // namespace ackbridge::redis
