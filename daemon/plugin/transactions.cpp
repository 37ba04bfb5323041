#include "plugin/transactions.h"

#include <fmt/format.h>

#include <atomic>
#include <utility>

namespace ackbridge::plugin {

void Transaction::add(const ab_output& output) {
  if (fault.empty()) fault = view(output.fault);
  if (!fault.empty()) return;
  const auto keep = [&](ab_bytes bytes) {
    bytes_ += view(bytes);
    return view(bytes);
  };
  Output& copy = outputs_.emplace_back(slot);
  copy.message.body = keep(output.body);
  copy.id = keep(output.id);
  copy.partition = keep(output.partition);
  for (const ab_header& header : std::span(output.headers, output.header_count)) {
    headers_.push_back({keep(header.name), keep(header.value)});
  }
  copy.message.headers = std::span(headers_).last(output.header_count);

  if (bytes_.size() + headers_.size() * sizeof(Field) + outputs_.size() * sizeof(Output) >
      transaction_bytes_max) {
    fault = fmt::format("a transaction exceeds the limit of {} MiB", transaction_bytes_max >> 20);
  }
}

std::span<const Output> Transaction::outputs() {
  const char* next_byte = bytes_.data();
  const auto point = [&](std::string_view& text) {
    text = {next_byte, text.size()};
    next_byte += text.size();
  };
  std::span<Field> rest = headers_;
  for (Output& output : outputs_) {
    point(output.message.body);
    point(output.id);
    point(output.partition);
    const std::span<Field> own = rest.first(output.message.headers.size());
    for (Field& header : own) {
      point(header.name);
      point(header.value);
    }
    output.message.headers = own;
    rest = rest.subspan(own.size());
  }
  return outputs_;
}

void Transaction::clear() {
  constexpr size_t kept_max = size_t{1} << 20;
  const bool is_large = bytes_.capacity() + outputs_.capacity() * sizeof(Output) > kept_max;
  fault.clear();
  bytes_.clear();
  headers_.clear();
  outputs_.clear();
  if (!is_large) return;
  bytes_.shrink_to_fit();
  headers_.shrink_to_fit();
  outputs_.shrink_to_fit();
}

ab_txn Transactions::fresh_range() {
  // Far apart, so that one worker does not take another's transaction for its own.
  constexpr ab_txn spacing = ab_txn{1} << 40;
  static std::atomic<ab_txn> last = 1;
  return last += spacing;
}

ab_txn Transactions::begin(size_t input, uint32_t slot) {
  if (idle_.empty()) {
    idle_.push_back(buffers_.size());
    buffers_.emplace_back();
  }
  begun_.push_back(idle_.back());
  idle_.pop_back();
  buffers_[begun_.back()].input = input;
  buffers_[begun_.back()].slot = slot;
  return first_ + begun_.size() - 1;
}

Transaction* Transactions::find(ab_txn txn) {
  const ab_txn index = txn - first_;
  return index < begun_.size() && begun_[index] != spent ? &buffers_[begun_[index]] : nullptr;
}

void Transactions::spend(ab_txn txn) {
  size_t& place = begun_[txn - first_];
  buffers_[place].clear();
  idle_.push_back(std::exchange(place, spent));
}

}  // namespace ackbridge::plugin
