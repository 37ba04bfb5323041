// Types as text for people: `{id: u64, items: [string], note: string?}`.
#pragma once

#include <string>

#include "ackbridge/scalars.hpp"

namespace ab::detail {

// The structs that are being described, so that one that holds itself ends.
struct Enclosing {
  const void* type;
  const Enclosing* outer;
};

template <class T>
inline constexpr char type_tag = 0;

// Among options, a field is marked as optional unless it is `required`.
template <class T>
std::string describe(bool as_options = false, const Enclosing* enclosing = nullptr) {
  if constexpr (Scalar<T>) {
    return scalar_name<T>();
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return "bytes";
  } else if constexpr (std::is_same_v<T, Json>) {
    return "json";
  } else if constexpr (Optional<T>) {
    return describe<typename T::value_type>(as_options, enclosing) + '?';
  } else if constexpr (Map<T>) {
    return "map<" + describe<typename T::key_type>() + ", " +
           describe<typename T::mapped_type>(as_options, enclosing) + '>';
  } else if constexpr (List<T>) {
    return '[' + describe<typename T::value_type>(as_options, enclosing) + ']';
  } else if constexpr (Struct<T>) {
    for (const Enclosing* outer = enclosing; outer != nullptr; outer = outer->outer) {
      if (outer->type == &type_tag<T>) return "{...}";
    }
    const Enclosing self{&type_tag<T>, enclosing};
    std::string text = "{";
    all_fields<T>([&]<class F>(F) {
      text.append(F::position == 0 ? "" : ", ").append(F::name).append(": ");
      text += describe<typename F::Type>(as_options, &self);
      if (as_options && !F::is_required_option && !text.ends_with('?')) text += '?';
      return true;
    });
    return text + '}';
  } else {
    static_assert(never<T>,
                  "a message holds only numbers, bools, strings, enums, plain structs, containers, maps, "
                  "std::optional and ab::Json");
  }
}

}  // namespace ab::detail
