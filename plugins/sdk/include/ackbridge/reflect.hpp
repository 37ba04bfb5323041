// Which types the SDK can carry, and the names of a struct's fields.
#pragma once

#include <array>
#include <boost/pfr/core.hpp>
#include <boost/pfr/core_name.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "ackbridge/abi.h"

namespace ab {

// A body or a header's value as it is: any bytes.
struct Bytes {
  std::string data;
  bool operator==(const Bytes&) const = default;
};

// Any JSON value, as text. Numbers keep every digit.
struct Json {
  std::string text = "null";
  bool operator==(const Json&) const = default;
};

// In a struct: `static constexpr ab::Rename renames[] = {{"request_id", "x-request-id"}};`
struct Rename {
  std::string_view field;
  std::string_view wire_name;
};

namespace detail {

inline std::string_view view(ab_bytes bytes) { return {bytes.data, bytes.size}; }
inline ab_bytes lend(std::string_view text) { return {text.data(), text.size()}; }

template <class>
inline constexpr bool never = false;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T, class... Others>
concept OneOf = (std::is_same_v<T, Others> || ...);

template <class T>
concept Text = OneOf<T, std::string, std::string_view>;
template <class T>
concept Integer = std::is_integral_v<T> && !OneOf<T, bool, char, wchar_t, char8_t, char16_t, char32_t>;
template <class T>
concept Float = OneOf<T, float, double>;
template <class T>
concept Scalar = Text<T> || Integer<T> || Float<T> || std::is_same_v<T, bool> || std::is_enum_v<T>;
template <class T>
concept Optional = is_a<T, std::optional>;
template <class T>
concept Map = requires { typename T::mapped_type; };
template <class T>
concept List = !Text<T> && !Map<T> && !Optional<T> && requires(T list) {
  typename T::value_type;
  list.begin();
};
template <class T>
concept Struct = std::is_class_v<T> && std::is_aggregate_v<T> && !List<T> && !OneOf<T, Bytes, Json>;

template <class T>
inline constexpr auto field_names = boost::pfr::names_as_array<T>();

template <class T>
constexpr bool has_field(std::string_view name) {
  bool found = false;
  for (const std::string_view field : field_names<T>) found = found || field == name;
  return found;
}

template <class T>
constexpr bool names_only_its_fields() {
  bool known = true;
  if constexpr (requires { T::renames; }) {
    for (const Rename& rename : T::renames) known = known && has_field<T>(rename.field);
  }
  if constexpr (requires { T::required; }) {
    for (const std::string_view name : T::required) known = known && has_field<T>(name);
  }
  return known;
}

template <class T, std::size_t index>
struct Field {
  static_assert(names_only_its_fields<T>(),
                "`renames` or `required` names a field that this struct does not have");
  using Type = boost::pfr::tuple_element_t<index, T>;
  static constexpr std::size_t position = index;

  static constexpr std::string_view name = [] {
    if constexpr (requires { T::renames; }) {
      for (const Rename& rename : T::renames) {
        if (rename.field == field_names<T>[index]) return rename.wire_name;
      }
    }
    return std::string_view(field_names<T>[index]);
  }();

  static constexpr bool is_required_option = [] {
    bool listed = false;
    if constexpr (requires { T::required; }) {
      for (const std::string_view option : T::required) listed = listed || option == field_names<T>[index];
    }
    return listed;
  }();

  static Type& of(T& object) { return boost::pfr::get<index>(object); }
  static const Type& of(const T& object) { return boost::pfr::get<index>(object); }
};

// Calls `visit(Field)` for each field of T while it returns true, and returns whether it always did.
template <class T, class Visit>
bool all_fields(Visit&& visit) {
  return [&]<std::size_t... index>(std::index_sequence<index...>) {
    return (visit(Field<T, index>{}) && ...);
  }(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});
}

}  // namespace detail
}  // namespace ab
