#pragma once

#include <vector>

#include "core/sink.h"
#include "core/source.h"
#include "route/receipt.h"

namespace ackbridge::route {

// The inputs of the open receipts: stored at the destination, but maybe not acknowledged at the source.
// A receipt is open while its number is above the progress that the source holds for its name.
class OpenReceipts {
 public:
  // Call it after revoking, so that no commit can come later. Leaves out the receipts of `own_name`.
  Status load(Source& source, Sink& sink, std::string_view own_name);
  // Sets the precedent of each input that has a receipt.
  void mark(Batch& batch) const;

 private:
  std::vector<ReceiptEntry> entries_;  // By position.
  Arena reasons_;
};

// Calls `visit(number, entries)` for the receipts of `name` above `after`, in order, until it returns false.
template <class Visit>
Status for_each_receipt(Sink& sink, std::string_view name, uint64_t after, Visit visit) {
  constexpr size_t page_size = 64;
  while (true) {
    VALUE_OR_RETURN(page, sink.receipts(name, after, page_size));
    for (const Receipt& receipt : page) {
      VALUE_OR_RETURN(entries, read_receipt(receipt.bytes));
      VALUE_OR_RETURN(go_on, Result<bool>(visit(receipt.number, entries)));
      if (!go_on) return {};
      after = receipt.number;
    }
    if (page.size() < page_size) return {};
  }
}

}  // namespace ackbridge::route
