#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/message.h"
#include "core/result.h"

namespace ackbridge {

// Turns outputs into what one slot's destination stores. Workers call it, at the same time, so that a
// commit has nothing left to check and one bad output cannot fail the others.
class Encoder {
 public:
  virtual ~Encoder() = default;
  // Appends to `bytes`, or fails as `rejected` if the broker could never store this output.
  virtual Status encode(const Output& output, std::string& bytes) const = 0;
  // The most that the outputs of one input may come to.
  [[nodiscard]] virtual size_t bytes_max() const { return size_t{256} << 20; }
};

// An encoded output.
struct Record {
  uint32_t slot;
  std::string_view partition;
  std::string_view id;
  std::string_view bytes;
};

// Encoded outputs in the order in which they must land.
class Outbox {
 public:
  // Leaves the outbox as it was if the encoder refuses.
  Status add(const Output& output, const Encoder& encoder);
  void append(const Outbox& other);
  void truncate(size_t count);
  void clear() { truncate(0); }

  [[nodiscard]] size_t size() const { return ends_.size(); }
  [[nodiscard]] bool empty() const { return ends_.empty(); }
  // Every record's bytes, back to back.
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  Record operator[](size_t index) const {
    const Ends before = index == 0 ? Ends{} : ends_[index - 1];
    const Ends& own = ends_[index];
    return {own.slot,
            {names_.data() + before.id, own.partition - before.id},
            {names_.data() + own.partition, own.id - own.partition},
            {bytes_.data() + before.bytes, own.bytes - before.bytes}};
  }

 private:
  struct Ends {
    uint32_t slot = 0;
    size_t partition = 0;
    size_t id = 0;
    size_t bytes = 0;
  };

  std::vector<Ends> ends_;
  std::string names_;
  std::string bytes_;
};

}  // namespace ackbridge
