#include "route/open_receipts.h"

#include <algorithm>

namespace ackbridge::route {

Status OpenReceipts::load(Source& source, Sink& sink, std::string_view own_name) {
  entries_.clear();
  reasons_.clear();
  VALUE_OR_RETURN(signers, sink.signers());
  VALUE_OR_RETURN(progress, source.progress());
  const auto keep = [&](uint64_t, std::span<const ReceiptEntry> entries) {
    for (ReceiptEntry entry : entries) {
      entry.precedent.reason = reasons_.copy(entry.precedent.reason);
      entries_.push_back(entry);
    }
    return true;
  };
  for (const Signer& signer : signers) {
    const uint64_t settled = progress[signer.name];
    if (signer.name != own_name && signer.last_receipt > settled) {
      RETURN_IF_FAILED(for_each_receipt(sink, signer.name, settled, keep));
    }
  }
  std::ranges::sort(entries_, {}, &ReceiptEntry::position);
  return {};
}

void OpenReceipts::mark(Batch& batch) const {
  if (entries_.empty()) return;
  for (Input& input : batch.inputs) {
    if (entries_.back().position < input.position) continue;
    for (const ReceiptEntry& entry :
         std::ranges::equal_range(entries_, input.position, {}, &ReceiptEntry::position)) {
      if (entry.hash != content_hash(input.message)) continue;
      Precedent& precedent = batch.arena.make<Precedent>(1).front() = entry.precedent;
      precedent.reason = batch.arena.copy(precedent.reason);
      input.precedent = &precedent;
    }
  }
}

}  // namespace ackbridge::route
