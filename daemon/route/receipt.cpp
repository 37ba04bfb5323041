#include "route/receipt.h"

#include "core/bytes.h"

namespace ackbridge::route {
namespace {

constexpr char version = 1;

void put_difference(std::string& bytes, uint64_t from, uint64_t to) {
  const uint64_t difference = to - from;
  put_varint(bytes, (difference << 1) ^ (0 - (difference >> 63)));
}

uint64_t read_difference(ByteReader& reader) {
  const uint64_t zigzag = reader.varint();
  return (zigzag >> 1) ^ (0 - (zigzag & 1));
}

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
    put_word(bytes, content_hash(input.message));
    if (kind == Precedent::Kind::dead_lettered) {
      put_varint(bytes, verdict.failures);
      put_varint(bytes, verdict.reason.size());
      bytes += verdict.reason;
    }
  }
}

Result<std::vector<ReceiptEntry>> read_receipt(std::string_view bytes) {
  ByteReader reader(bytes);
  if (const uint64_t found = reader.fixed(1); found != version) {
    return fail(Fault::config, "a receipt has format {}, which this release cannot read; upgrade ackbridge",
                found);
  }
  std::vector<ReceiptEntry> entries;
  Position position;
  while (!reader.at_end()) {
    Precedent precedent{static_cast<Precedent::Kind>(reader.fixed(1))};
    position.high += read_difference(reader);
    position.low += read_difference(reader);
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
