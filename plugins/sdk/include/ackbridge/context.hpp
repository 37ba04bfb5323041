// What a handler can know of its input beyond the body. All views last until the handler returns.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ackbridge/scalars.hpp"

namespace ab {

struct Header {
  std::string_view name;
  std::string_view value;
};

namespace detail {

constexpr char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool same_name(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char left, char right) { return lower_case(left) == lower_case(right); });
}

// One worker's line to the host, and the buffers that its outputs are encoded in.
struct Desk {
  ab_call* call = nullptr;
  std::string body{};
  std::string header_text{};
  std::vector<std::size_t> header_ends{};
  std::vector<ab_header> headers{};
};

struct Access;

}  // namespace detail

class Context {
 public:
  // The same on every delivery, so it can make a side effect idempotent.
  [[nodiscard]] std::string_view id() const { return detail::view(input_->id); }
  // The route's key, or the queue's partition; else empty.
  [[nodiscard]] std::string_view key() const { return detail::view(input_->key); }
  // From 1. Only failed runs raise it.
  [[nodiscard]] std::uint32_t attempt() const { return input_->attempt; }
  [[nodiscard]] std::string_view body() const { return detail::view(input_->body); }

  // Matches without regard to case. Of two with one name, the later counts.
  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const {
    for (std::size_t index = input_->header_count; index-- > 0;) {
      const ab_header& header = input_->headers[index];
      if (detail::same_name(detail::view(header.name), name)) return detail::view(header.value);
    }
    return std::nullopt;
  }

  // All of them, as they arrived.
  [[nodiscard]] std::vector<Header> headers() const {
    std::vector<Header> all;
    all.reserve(input_->header_count);
    for (const ab_header& header : std::span(input_->headers, input_->header_count)) {
      all.push_back({detail::view(header.name), detail::view(header.value)});
    }
    return all;
  }

  // Writes the parts, text or scalars, to the daemon's log after the route and the message's id.
  void debug(const auto&... parts) const { log(AB_DEBUG, parts...); }
  void info(const auto&... parts) const { log(AB_INFO, parts...); }
  void warn(const auto&... parts) const { log(AB_WARN, parts...); }
  void error(const auto&... parts) const { log(AB_SEVERE, parts...); }

  // The way to the host's functions in abi.h.
  [[nodiscard]] ab_call* call() const { return desk_->call; }

 private:
  friend detail::Access;
  Context(detail::Desk& desk, const ab_input& input, std::size_t index)
      : desk_(&desk), input_(&input), index_(index) {}

  void log(ab_level level, const auto&... parts) const {
    std::string text;
    const auto append = [&]<class T>(const T& part) {
      if constexpr (detail::Scalar<T>) {
        detail::append_scalar(text, part);
      } else {
        text += part;
      }
    };
    (append(parts), ...);
    desk_->call->host->log(desk_->call, index_, level, detail::lend(text));
  }

  detail::Desk* desk_;
  const ab_input* input_;
  std::size_t index_;
};

namespace detail {

// The SDK's own way into the classes whose insides a handler must not touch.
struct Access {
  template <class T, class... Arguments>
  static T make(Arguments&&... arguments) {
    return T(std::forward<Arguments>(arguments)...);
  }
  static Desk& desk(const Context& context) { return *context.desk_; }
  static std::size_t index(const Context& context) { return context.index_; }
};

}  // namespace detail
}  // namespace ab
