// Header contracts: a flat struct, each field one header.
#pragma once

#include <string>

#include "ackbridge/context.hpp"
#include "ackbridge/outcome.hpp"

namespace ab {
namespace detail {

template <class T>
inline constexpr bool fits_header = Scalar<T> || std::is_same_v<T, Bytes>;
template <class T>
inline constexpr bool fits_header<std::optional<T>> = fits_header<T> && !Optional<T>;

template <class T, class Visit>
bool all_headers(Visit&& visit) {
  static_assert(Struct<T>, "a header contract is a plain struct");
  return all_fields<T>([&]<class F>(F field) {
    constexpr bool is_flat = fits_header<typename F::Type>;
    static_assert(is_flat,
                  "a header contract is flat: each field is a number, bool, string, ab::Bytes or enum, or a "
                  "std::optional of one");
    if constexpr (is_flat) return visit(field);
    return false;
  });
}

// Each returns what is wrong, or nothing.
template <class T>
std::string read_header(const ab_host& host, std::optional<std::string_view> text, T& value) {
  if constexpr (Optional<T>) {
    value.reset();
    return text ? read_header(host, text, value.emplace()) : std::string();
  } else if constexpr (std::is_same_v<T, Bytes>) {
    if (!text) return "missing; expected bytes";
    value.data = *text;
    return {};
  } else {
    if (!text) return "missing; expected " + scalar_name<T>();
    const bool is_text = !Text<T> || host.is_utf8(lend(*text)) != 0;
    if (is_text && parse_scalar(*text, value)) return {};
    return "expected " + scalar_name<T>() + (is_text ? "" : " in UTF-8") + ", got \"" + excerpt(*text) + '"';
  }
}

template <class T>
std::string read_headers(const Context& context, T& contract) {
  std::string problem;
  all_headers<T>([&]<class F>(F) {
    problem = read_header(*Access::desk(context).call->host, context.header(F::name), F::of(contract));
    if (!problem.empty()) problem.insert(0, "header `" + std::string(F::name) + "`: ");
    return problem.empty();
  });
  return problem;
}

template <class T>
bool write_header(Desk& desk, std::string_view name, const T& value) {
  if constexpr (Optional<T>) {
    return !value || write_header(desk, name, *value);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return write_header(desk, name, value.data);
  } else {
    for (const char letter : name) desk.header_text += lower_case(letter);
    desk.header_ends.push_back(desk.header_text.size());
    if (!append_scalar(desk.header_text, value)) return false;
    desk.header_ends.push_back(desk.header_text.size());
    return true;
  }
}

// Adds the contract to `desk.headers`, in place of any header of the same name.
template <class T>
std::string write_headers(Desk& desk, const T& contract) {
  desk.header_text.clear();
  desk.header_ends.assign(1, 0);
  std::string problem;
  all_headers<T>([&]<class F>(F) {
    if (write_header(desk, F::name, F::of(contract))) return true;
    problem = "header `" + std::string(F::name) + "`: this value of the enum has no name";
    return false;
  });
  const auto piece = [&](std::size_t index) {
    return ab_bytes{&desk.header_text[desk.header_ends[index]],
                    desk.header_ends[index + 1] - desk.header_ends[index]};
  };
  for (std::size_t index = 0; index + 2 < desk.header_ends.size(); index += 2) {
    const ab_bytes name = piece(index);
    std::erase_if(desk.headers,
                  [&](const ab_header& other) { return same_name(view(other.name), view(name)); });
    desk.headers.push_back({name, piece(index + 1)});
  }
  return problem;
}

}  // namespace detail

// As a handler's parameter, the contract T is parsed before the handler runs; a failure goes to
// `on_failure.decode`. Its fields are those of T.
template <class T>
struct Headers : T {
  using Contract = T;

  // The manual form. A failure is logged, and ends the handler with drop().
  static Headers from_context(const Context& context) {
    Headers headers{};
    std::string problem = detail::read_headers<T>(context, headers);
    if (problem.empty()) return headers;
    context.warn("dropped: ", problem);
    throw Stop({AB_DROP, AB_ROUTE_BACKOFF, std::move(problem)});
  }
};

}  // namespace ab
