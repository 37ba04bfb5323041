#pragma once

#include <span>
#include <string>
#include <vector>

#include "ackbridge/abi.h"
#include "core/message.h"

namespace ackbridge::plugin {

inline constexpr size_t transaction_bytes_max = size_t{256} << 20;

inline std::string_view view(ab_bytes bytes) { return {bytes.data, bytes.size}; }
inline ab_bytes lend(std::string_view text) { return {text.data(), text.size()}; }

// Copies of the outputs of one open transaction.
class Transaction {
 public:
  size_t input = 0;
  uint32_t slot = 0;
  std::string fault;  // Why it cannot commit.

  void add(const ab_output& output);
  // Valid until the next change.
  std::span<const Output> outputs();
  [[nodiscard]] size_t size() const { return outputs_.size(); }
  void clear();

 private:
  std::string bytes_;
  // `bytes_` moves as it grows, so until outputs() these views are right only in their sizes.
  std::vector<Field> headers_;
  std::vector<Output> outputs_;
};

// One worker's transactions. Their buffers are reused.
class Transactions {
 public:
  // Never 0, and never the same twice in this process.
  ab_txn begin(size_t input, uint32_t slot);
  // Null if it is spent, or was never begun here.
  Transaction* find(ab_txn txn);
  void spend(ab_txn txn);

  // Spends those that are open, after `visit(transaction)`.
  template <class Visit>
  void discard_open(Visit visit) {
    for (size_t index = 0; index < begun_.size(); ++index) {
      const ab_txn txn = first_ + index;
      if (const Transaction* open = find(txn)) {
        visit(*open);
        spend(txn);
      }
    }
    first_ += begun_.size();
    begun_.clear();
  }

 private:
  static ab_txn fresh_range();
  static constexpr size_t spent = SIZE_MAX;

  ab_txn first_ = fresh_range();
  std::vector<size_t> begun_;  // For each number from `first_` on, its place in `buffers_`.
  std::vector<Transaction> buffers_;
  std::vector<size_t> idle_;
};

}  // namespace ackbridge::plugin
