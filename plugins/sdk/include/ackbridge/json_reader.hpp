#pragma once

#include <array>
#include <string>

#include "ackbridge/describe.hpp"
#include "ackbridge/json_writer.hpp"

namespace ab::detail {

// Fills values from what the host has parsed. After a false, `trouble` says where and why.
struct JsonReader {
  ab_call* call;
  // Options keep their defaults, admit no unknown member, and never show a value, which may be a secret.
  bool as_options = false;
  Trouble trouble{};

  template <class T>
  bool read_text(std::string_view text, T& value) {
    const ab_json* json = call->host->parse_json(call, lend(text));
    return json != nullptr ? read(*json, value)
                           : trouble.set(std::string(view(call->host->last_error(call))));
  }

  template <class T>
  bool read(const ab_json& json, T& value) {
    if constexpr (Scalar<T>) {
      return read_scalar(json, value) || mismatch(json, scalar_name<T>());
    } else if constexpr (std::is_same_v<T, Json>) {
      value.text.clear();
      return JsonWriter{call, value.text}.write_parsed(json);
    } else if constexpr (Optional<T>) {
      value.reset();
      // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): read() sets it.
      return json.kind == AB_JSON_NULL || read(json, value.emplace(typename T::value_type{}));
    } else if constexpr (List<T>) {
      const ab_json* array = container(json, AB_JSON_ARRAY);
      return array != nullptr ? read_list(*array, value) : mismatch(json, "an array");
    } else if constexpr (Map<T> || Struct<T>) {
      const ab_json* object = container(json, AB_JSON_OBJECT);
      return object != nullptr ? read_object(*object, value) : mismatch(json, "an object");
    } else {
      static_assert(never<T>, "JSON cannot hold this type; ab::Bytes is for a whole body or a header");
    }
  }

 private:
  bool mismatch(const ab_json& json, const std::string& expected) {
    constexpr std::array<const char*, 6> kinds = {"null",     "a boolean", "a number",
                                                  "a string", "an array",  "an object"};
    std::string got = kinds[json.kind];
    if (!as_options && json.kind < AB_JSON_ARRAY) {
      got = json.kind == AB_JSON_STRING ? '"' + excerpt(view(json.text)) + '"' : excerpt(view(json.text));
    }
    return trouble.set("expected " + expected + ", got " + got);
  }

  // Every field of a plain stream entry is text, so a string may stand for any other kind of value.
  template <class T>
  bool read_scalar(const ab_json& json, T& value) const {
    const std::string_view text = view(json.text);
    if (json.kind == AB_JSON_NULL || json.kind >= AB_JSON_ARRAY) return false;
    if constexpr (Text<T>) {
      if (json.kind != AB_JSON_STRING && !as_options) return false;
    } else if constexpr (std::is_same_v<T, bool>) {
      value = text == "1";
      if (json.kind == AB_JSON_STRING && (value || text == "0")) return true;
    } else if constexpr (Float<T>) {
      return parse_scalar(text, value) && std::isfinite(value);
    }
    return parse_scalar(text, value);
  }

  [[nodiscard]] const ab_json* container(const ab_json& json, ab_json_kind kind) const {
    const ab_json* found = json.kind == AB_JSON_STRING ? call->host->parse_json(call, json.text) : &json;
    return found != nullptr && found->kind == kind ? found : nullptr;
  }

  template <class T>
  bool read_list(const ab_json& array, T& list) {
    const ab_json* const end = &array + array.span;
    std::size_t count = 0;
    for (const ab_json* item = &array + 1; item != end; item += item->span) ++count;

    constexpr bool grows = requires { list.clear(); };
    if constexpr (grows) {
      list.clear();
      if constexpr (requires { list.reserve(count); }) list.reserve(count);
    } else if (count != list.size()) {
      return trouble.set("expected " + std::to_string(list.size()) + " items, got " + std::to_string(count));
    }
    std::size_t index = 0;
    for (const ab_json* item = &array + 1; item != end; item += item->span, ++index) {
      typename T::value_type value{};
      if (!read(*item, value)) return trouble.in_item(index);
      if constexpr (grows) {
        list.insert(list.end(), std::move(value));
      } else {
        list[index] = std::move(value);
      }
    }
    return true;
  }

  template <Map T>
  bool read_object(const ab_json& object, T& map) {
    map.clear();
    for (const ab_json* name = &object + 1; name != &object + object.span; name += 1 + name[1].span) {
      typename T::key_type key{};
      if (!read(*name, key) || !read(name[1], map[std::move(key)]))
        return trouble.in_member(view(name->text));
    }
    return true;
  }

  template <Struct T>
  bool read_object(const ab_json& object, T& value) {
    std::array<const ab_json*, boost::pfr::tuple_size_v<T>> members{};
    for (const ab_json* name = &object + 1; name != &object + object.span; name += 1 + name[1].span) {
      const bool unknown = all_fields<T>([&]<class F>(F) {
        if (view(name->text) != F::name) return true;
        members[F::position] = name + 1;
        return false;
      });
      if (unknown && as_options) {
        trouble.set("there is no such option; the handler takes " + describe<T>(true));
        return trouble.in_member(view(name->text));
      }
    }
    return all_fields<T>([&]<class F>(F) {
      const ab_json* member = members[F::position];
      return (member != nullptr ? read(*member, F::of(value)) : read_absent<F>(F::of(value))) ||
             trouble.in_member(F::name);
    });
  }

  template <class F, class T>
  bool read_absent(T& value) {
    if (as_options && !F::is_required_option) {
      // A section that is left out may have required options of its own.
      if constexpr (Struct<T>) return read_object(ab_json{AB_JSON_OBJECT, 1, {}}, value);
      return true;
    }
    if constexpr (Optional<T>) {
      value.reset();
      if (!as_options) return true;
    }
    return trouble.set("missing; expected " + describe<T>(as_options));
  }
};

}  // namespace ab::detail
