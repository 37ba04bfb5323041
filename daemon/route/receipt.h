// The stored form of a receipt. It outlives the daemon that wrote it, so a change needs a new version.
//
//   receipt = version:u8(1) entry*
//   entry   = kind:u8 high:varint low:varint hash:u64le [failures:varint size:varint reason]
//
// `high` and `low` are the position's zigzag differences from the entry before. The part in brackets
// follows a dead letter.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/result.h"
#include "core/source.h"
#include "route/precedent.h"

namespace ackbridge::route {

struct ReceiptEntry {
  Position position;
  uint64_t hash = 0;
  Precedent precedent;
};

// Names the inputs that are finished for good. Leaves `bytes` empty if there are none.
void write_receipt(std::span<const Verdict> verdicts, std::string& bytes);

// The reasons point into `bytes`.
Result<std::vector<ReceiptEntry>> read_receipt(std::string_view bytes);

}  // namespace ackbridge::route
