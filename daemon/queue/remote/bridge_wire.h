// The bridge protocol: Source, Sink and Console calls from one ackbridge to the queue of another.
//
// A call is POST /ackbridge/v1/<consumer name>/<side>.<call>. Its body is its arguments, and a 200's
// body its result, each as the values below, one after another. A 409's body is an Error.
//
//   number, bool, enum, duration   varint
//   text                           size, bytes
//   list, map, optional            count, items
//   struct                         the members that members_of() lists
#pragma once

#include <map>
#include <optional>
#include <ranges>
#include <tuple>

#include "core/broker.h"
#include "core/bytes.h"

namespace ackbridge::queue::remote {

inline constexpr std::string_view bridge_prefix = "/ackbridge/v1";
inline constexpr std::string_view bridge_content_type = "application/octet-stream";
inline constexpr int bridge_error_status = 409;

// The inputs of a session are numbered from 0 in the order of delivery. Those of a line are adjacent.
struct WireInput {
  std::string_view partition;  // Empty: the same line as the input before.
  std::string_view id;
  Position position;
  uint32_t failures = 0;
  std::string_view payload;
};

struct WireVerdict {
  uint64_t input = 0;
  Verdict::Kind kind = Verdict::Kind::ack;
  uint32_t failures = 0;
  Millis delay{};
  std::string_view reason;
};

template <class T>
auto members_of(T& x) {
  using Type = std::remove_const_t<T>;
  if constexpr (std::same_as<Type, Error>) {
    return std::tie(x.fault, x.message);
  } else if constexpr (std::same_as<Type, Position>) {
    return std::tie(x.high, x.low);
  } else if constexpr (std::same_as<Type, Destination>) {
    return std::tie(x.name);
  } else if constexpr (std::same_as<Type, Subscription>) {
    return std::tie(x.name, x.group, x.start_at_newest, x.lease, x.workers);
  } else if constexpr (std::same_as<Type, Tenure>) {
    return std::tie(x.epoch, x.former_epochs, x.incarnation);
  } else if constexpr (std::same_as<Type, Holder>) {
    return std::tie(x.name, x.expired, x.holds_inputs, x.destination);
  } else if constexpr (std::same_as<Type, Backlog>) {
    return std::tie(x.lag, x.pending, x.dead_letters, x.vanished, x.oldest_pending, x.paused);
  } else if constexpr (std::same_as<Type, Signer>) {
    return std::tie(x.name, x.permitted, x.last_receipt);
  } else if constexpr (std::same_as<Type, Receipt>) {
    return std::tie(x.number, x.bytes);
  } else if constexpr (std::same_as<Type, Record>) {
    return std::tie(x.slot, x.partition, x.id, x.bytes);
  } else if constexpr (std::same_as<Type, Sample>) {
    return std::tie(x.id, x.partition, x.time, x.body, x.headers);
  } else if constexpr (std::same_as<Type, DeadLetter>) {
    return std::tie(x.id, x.message, x.reason, x.attempts);
  } else if constexpr (std::same_as<Type, WireInput>) {
    return std::tie(x.partition, x.id, x.position, x.failures, x.payload);
  } else if constexpr (std::same_as<Type, WireVerdict>) {
    return std::tie(x.input, x.kind, x.failures, x.delay, x.reason);
  } else {
    return std::apply([](auto&... members) { return std::tie(members...); }, x);
  }
}

template <class T>
concept WireText = std::convertible_to<T, std::string_view>;
template <class T>
concept WireNumber = std::integral<T> || std::is_enum_v<T>;
template <class T>
concept WireOptional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
void put(std::string& bytes, const T& value) {
  if constexpr (WireNumber<T>) {
    put_varint(bytes, static_cast<uint64_t>(value));
  } else if constexpr (std::same_as<T, Millis>) {
    put(bytes, value.count());
  } else if constexpr (std::same_as<T, WallTime>) {
    put(bytes, value.time_since_epoch());
  } else if constexpr (WireText<T>) {
    put_varint(bytes, value.size());
    bytes += value;
  } else if constexpr (WireOptional<T>) {
    put(bytes, value.has_value());
    if (value) put(bytes, *value);
  } else if constexpr (std::ranges::sized_range<T>) {
    put_varint(bytes, value.size());
    for (const auto& item : value) put(bytes, item);
  } else {
    std::apply([&](const auto&... members) { (put(bytes, members), ...); }, members_of(value));
  }
}

template <class T>
void get(ByteReader& reader, T& value) {
  if constexpr (WireNumber<T>) {
    value = static_cast<T>(reader.varint());
  } else if constexpr (std::same_as<T, Millis>) {
    value = Millis(reader.varint());
  } else if constexpr (std::same_as<T, WallTime>) {
    value = WallTime(Millis(reader.varint()));
  } else if constexpr (WireText<T>) {
    value = reader.take(reader.varint());
  } else if constexpr (WireOptional<T>) {
    if (reader.varint() != 0) get(reader, value.emplace());
  } else if constexpr (std::ranges::sized_range<T>) {
    for (uint64_t left = reader.varint(); left > 0 && !reader.overrun(); --left)
      get(reader, value.emplace_back());
  } else {
    std::apply([&](auto&... members) { (get(reader, members), ...); }, members_of(value));
  }
}

template <class... Values>
std::string pack(const Values&... values) {
  std::string bytes;
  (put(bytes, values), ...);
  return bytes;
}

// Views in the result point into `bytes`. What follows the value is left for later releases.
template <class T>
Result<T> unpack(std::string_view bytes) {
  ByteReader reader(bytes);
  T value{};
  get(reader, value);
  if (reader.overrun()) return fail(Fault::outage, "a message of the bridge protocol is cut short");
  return value;
}

using WireProgress = std::vector<std::pair<std::string, uint64_t>>;

}  // namespace ackbridge::queue::remote
