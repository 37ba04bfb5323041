// The writing side of a broker. docs/guarantee.md explains the protocol.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/outbox.h"
#include "core/result.h"
#include "core/source.h"

namespace ackbridge {

// Says which inputs have their outputs stored. The sink keeps the bytes without reading them.
struct Receipt {
  uint64_t number = 0;  // Counts from 1 for each name.
  std::string bytes;
};

// A consumer name that has a permit or receipts at the destination.
struct Signer {
  std::string name;
  bool permitted = false;
  uint64_t last_receipt = 0;  // 0 if it has none.
};

// One consumer name's use of a destination on another broker than its source. Like a Source, it is
// dropped after any error. Permits and receipts belong to the source's epoch, and never expire.
//
// commit() runs at the same time as the other calls; the route never makes two of those at once.
class Sink {
 public:
  virtual ~Sink() = default;

  // In one step, writes the permit of `name` and revokes the epoch's permits of other incarnations.
  virtual Status open(std::string_view name, const Tenure& tenure) = 0;
  // Stores the outputs and the receipt, all or nothing, and only while the permit stands.
  virtual Status commit(const Outbox& outputs, const Receipt& receipt) = 0;
  // Ends the permit of `name`, after any commit in flight.
  virtual Status revoke(std::string_view name) = 0;

  virtual Result<std::vector<Signer>> signers() = 0;
  // The first `count_max` receipts of `name` with a number above `after`, in order.
  virtual Result<std::vector<Receipt>> receipts(std::string_view name, uint64_t after, size_t count_max) = 0;
  // Deletes the receipts of `name` up to and including the number `through`.
  virtual Status discard(std::string_view name, uint64_t through) = 0;
  // Deletes every permit and receipt of an epoch that has ended.
  virtual Status purge(std::string_view epoch) = 0;
};

// Sends the outputs of `direct` slots. Any thread; it reconnects by itself.
class Publisher {
 public:
  virtual ~Publisher() = default;
  // Stores the outputs as one block, now.
  virtual Status send(const Outbox& outputs) = 0;
};

}  // namespace ackbridge
