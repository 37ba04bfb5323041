#include "queue/store/ids.h"

#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <charconv>

#include "core/random.h"

namespace ackbridge::queue {
namespace {

constexpr uint64_t variant_bits = uint64_t{1} << 63;
constexpr std::string_view partition_prefix = "00000000-0000-4000-8000-";

uint64_t random_number() { return std::stoull(random_token(), nullptr, 16); }

bool is_dash_at(size_t at) { return at == 8 || at == 13 || at == 18 || at == 23; }

Uuid format_uuid(uint64_t high, uint64_t low) {
  Uuid uuid;
  uuid.characters.fill('-');
  const auto put = [&](size_t at, size_t digits, uint64_t value) {
    for (; digits-- > 0; value >>= 4) uuid.characters[at + digits] = "0123456789abcdef"[value & 15];
  };
  put(0, 8, high >> 32);
  put(9, 4, high >> 16);
  put(14, 4, high);
  put(19, 4, low >> 48);
  put(24, 12, low);
  return uuid;
}

}  // namespace

Uuid random_uuid() {
  static const uint64_t secrets[] = {random_number(), random_number()};
  const int64_t count = unique_number();
  const auto half = [&](uint64_t secret) { return XXH3_64bits_withSeed(&count, sizeof count, secret); };
  return format_uuid((half(secrets[0]) & ~uint64_t{0xf000}) | 0x4000, half(secrets[1]) >> 2 | variant_bits);
}

// The twin of message_id.sql.
Uuid message_uuid(int64_t partition, int64_t offset, Timestamp created_at) {
  const auto number = static_cast<uint64_t>(partition);
  return format_uuid(static_cast<uint64_t>(created_at / 1000) << 16 | 0x7000 | (number >> 30 & 0xfff),
                     variant_bits | (number & 0x3fff'ffff) << 32 | static_cast<uint32_t>(offset));
}

Uuid partition_uuid(int64_t partition) {
  return format_uuid(0x4000, variant_bits | static_cast<uint64_t>(partition));
}

int64_t partition_number(std::string_view text) {
  if (!text.starts_with(partition_prefix) || !is_uuid(text)) return 0;
  int64_t number = 0;
  std::from_chars(text.data() + partition_prefix.size(), text.data() + text.size(), number, 16);
  return number;
}

bool is_uuid(std::string_view text) {
  if (text.size() != Uuid().characters.size()) return false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (is_dash_at(at) ? text[at] != '-' : std::isxdigit(static_cast<unsigned char>(text[at])) == 0)
      return false;
  }
  return true;
}

int64_t unique_number() {
  static std::atomic<int64_t> last = static_cast<int64_t>(random_number() >> 2);
  return ++last;
}

uint64_t hash_id(std::string_view id, uint64_t seed) {
  static const uint64_t secret = random_number();
  return XXH3_64bits_withSeed(id.data(), id.size(), secret ^ seed);
}

}  // namespace ackbridge::queue
