// What the daemon reads back from a broker: a segment's lists, and a receipt. An input is three lists;
// as a whole it is also a receipt.
#include <algorithm>

#include "fuzz/fuzz.h"
#include "queue/store/segment.h"
#include "route/receipt.h"

namespace ackbridge::fuzz {
namespace {

// The other lists may be shorter or longer than that of the payloads.
void require_whole_payloads(Pieces pieces) {
  queue::Segment segment{
      .first = 5, .ids = pieces.next(), .trace_ids = pieces.next(), .payloads = pieces.next()};
  segment.end = segment.first + std::ranges::count(segment.payloads, queue::list_separator) + 1;
  std::string joined;
  int64_t expected = segment.first;
  const auto visit = [&](int64_t offset, std::string_view id, std::string_view trace_id,
                         std::string_view text) {
    require(offset == expected++);
    require(!id.contains(queue::list_separator) && !trace_id.contains(queue::list_separator));
    (joined += text) += queue::list_separator;
  };
  const int64_t middle = (segment.first + segment.end) / 2;
  segment.for_each(0, middle, visit);
  segment.for_each(middle, INT64_MAX, visit);
  joined.pop_back();
  require(joined == segment.payloads);
}

void require_receipt_round_trip(std::span<const route::ReceiptEntry> entries) {
  constexpr std::array kinds{Verdict::Kind::ack, Verdict::Kind::drop, Verdict::Kind::dead_letter};
  std::vector<Input> inputs(entries.size());
  std::vector<Verdict> verdicts;
  for (Input& input : inputs) {
    const auto& [position, hash, precedent] = entries[verdicts.size()];
    input.position = position;
    verdicts.push_back({&input,
                        kinds.at(std::to_underlying(precedent.kind)),
                        precedent.failures,
                        {},
                        std::string(precedent.reason)});
  }
  std::string bytes;
  route::write_receipt(verdicts, bytes);
  const auto facts = [](const route::ReceiptEntry& entry) {
    return std::tuple(entry.position, entry.precedent.kind, entry.precedent.failures, entry.precedent.reason);
  };
  require(std::ranges::equal(route::read_receipt(bytes).value(), entries, {}, facts, facts));
}

}  // namespace

void segments(std::string_view input) {
  require_whole_payloads(Pieces(input));
  if (const auto entries = route::read_receipt(input); entries && !entries->empty())
    require_receipt_round_trip(*entries);
}

}  // namespace ackbridge::fuzz
