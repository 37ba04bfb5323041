// What flows through a route. Everything here is a view; a Batch or the caller owns the bytes.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/arena.h"

namespace ackbridge {

// The largest body that a route carries. A larger one is dead-lettered.
inline constexpr size_t body_bytes_max = size_t{64} << 20;

inline constexpr std::string_view default_partition = "Default";

// A header, or a field of a stream entry. Both sides are any bytes.
struct Field {
  std::string_view name;
  std::string_view value;
};

struct Message {
  std::string_view body;
  std::span<const Field> headers;

  // The form that its broker held, so that forwarding to the same kind of broker is a copy.
  // Both are empty in what a handler publishes.
  std::span<const Field> entry;  // A stream entry's fields.
  std::string_view payload;      // A queue's JSON payload.
};

// Tells apart inputs at the same position, as when a stream is deleted and made again.
uint64_t content_hash(const Message& message);

// Where an input sits in its source: a stream id's two halves, or a partition's number and an offset.
struct Position {
  uint64_t high = 0;
  uint64_t low = 0;
  auto operator<=>(const Position&) const = default;
};

struct Input;

// Ties together the unsettled inputs of one key. The source makes it, and keeps it alive until the
// last of them is settled.
struct Line {
  bool ends_at_dead_letter = false;  // The source cannot keep what follows one.

  // The route's; the source reads none of them.
  bool halted = false;  // One of them waits for a retry, so the rest are given back unhandled.
  bool scheduled = false;
  Input* first = nullptr;
  Input* last = nullptr;
};

struct Batch;
struct Precedent;

struct Input {
  Message message;
  std::string_view id;   // The same on every delivery: the entry id, or the transaction id.
  std::string_view key;  // The route's key, or the queue's partition. Empty without a line.
  Position position;
  uint32_t failures = 0;   // Failed runs so far. A redelivery after a crash or outage is none.
  std::string_view fault;  // Why it cannot be decoded; `entry` or `payload` is set all the same.
  Line* line = nullptr;    // Null where order does not matter.

  // The route's.
  Batch* batch = nullptr;
  Input* next = nullptr;
  const Precedent* precedent = nullptr;
};

// The inputs of one read, in source order, with the memory that they point into.
struct Batch {
  std::vector<Input> inputs;
  size_t bytes = 0;  // Roughly what it holds in memory, for back-pressure.
  Arena arena;
  std::shared_ptr<const void> storage;  // Whatever else the source needs kept alive.

  // The route's.
  size_t unsettled = 0;
  uint64_t origin = 0;  // A hash of the route, its source and the epoch.
};

struct Output {
  uint32_t slot = 0;
  Message message;
  std::string_view id;         // Queues deduplicate on it. Empty: the broker makes one.
  std::string_view partition;  // For a queue. A handler may leave it empty; the route then fills it in.

  // Set by the route, for a broker that needs an id which is the same on every run.
  const Input* input = nullptr;
  uint32_t ordinal = 0;  // Among that input's outputs.
};

}  // namespace ackbridge
