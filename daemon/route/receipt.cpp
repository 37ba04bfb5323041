#include "route/receipt.h"

#include <xxhash.h>

namespace ackbridge::route {
namespace {

constexpr char version = 1;

void put_varint(std::string& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

void put_difference(std::string& bytes, uint64_t from, uint64_t to) {
  const uint64_t difference = to - from;
  put_varint(bytes, (difference << 1) ^ (0 - (difference >> 63)));
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool overrun() const { return overrun_; }

  std::string_view take(uint64_t size) {
    overrun_ |= size > rest_.size();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  uint64_t fixed(size_t size) {
    uint64_t value = 0;
    for (unsigned shift = 0; const unsigned char byte : take(size)) {
      value |= uint64_t{byte} << std::exchange(shift, shift + 8);
    }
    return value;
  }

  uint64_t varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  uint64_t difference() {
    const uint64_t zigzag = varint();
    return (zigzag >> 1) ^ (0 - (zigzag & 1));
  }

 private:
  std::string_view rest_;
  bool overrun_ = false;
};

std::optional<Precedent::Kind> lasting_kind(Verdict::Kind kind) {
  switch (kind) {
    case Verdict::Kind::ack:
      return Precedent::Kind::acked;
    case Verdict::Kind::drop:
      return Precedent::Kind::dropped;
    case Verdict::Kind::dead_letter:
      return Precedent::Kind::dead_lettered;
    default:
      return std::nullopt;
  }
}

}  // namespace

uint64_t content_hash(const Message& message) {
  // Of the stored form, so that an edit of the route's format leaves its receipts valid.
  if (message.entry.empty()) return XXH3_64bits(message.payload.data(), message.payload.size());
  uint64_t hash = 0;
  for (const Field& field : message.entry) {
    for (const std::string_view part : {field.name, field.value}) {
      hash = (hash ^ XXH3_64bits(part.data(), part.size())) * 0x9e3779b97f4a7c15 + 1;
    }
  }
  return hash;
}

void write_receipt(std::span<const Verdict> verdicts, std::string& bytes) {
  bytes.clear();
  Position before;
  for (const Verdict& verdict : verdicts) {
    const auto kind = lasting_kind(verdict.kind);
    if (!kind) continue;
    if (bytes.empty()) bytes += version;
    const Input& input = *verdict.input;
    bytes += static_cast<char>(*kind);
    put_difference(bytes, before.high, input.position.high);
    put_difference(bytes, before.low, input.position.low);
    before = input.position;
    const uint64_t hash = content_hash(input.message);
    for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(hash >> shift);
    if (kind == Precedent::Kind::dead_lettered) {
      put_varint(bytes, verdict.failures);
      put_varint(bytes, verdict.reason.size());
      bytes += verdict.reason;
    }
  }
}

Result<std::vector<ReceiptEntry>> read_receipt(std::string_view bytes) {
  Reader reader(bytes);
  if (const uint64_t found = reader.fixed(1); found != version) {
    return fail(Fault::config, "a receipt has format {}, which this release cannot read; upgrade ackbridge",
                found);
  }
  std::vector<ReceiptEntry> entries;
  Position position;
  while (!reader.at_end()) {
    Precedent precedent{static_cast<Precedent::Kind>(reader.fixed(1))};
    position.high += reader.difference();
    position.low += reader.difference();
    const uint64_t hash = reader.fixed(8);
    if (precedent.kind == Precedent::Kind::dead_lettered) {
      precedent.failures = static_cast<uint32_t>(reader.varint());
      precedent.reason = reader.take(reader.varint());
    }
    if (reader.overrun() || !precedent.has_receipt()) {
      return fail(Fault::config, "a receipt at the destination is damaged");
    }
    entries.push_back({position, hash, precedent});
  }
  return entries;
}

}  // namespace ackbridge::route
