#include "json/document.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/json_text.h"

namespace ackbridge::json {
namespace {

namespace ondemand = simdjson::ondemand;

// A thread's buffers are kept for the next document up to this size.
constexpr size_t kept_bytes_max = size_t{1} << 20;

struct Buffers {
  ondemand::parser parser;
  std::string padded;
  std::string unescaped;
};

std::string_view trim_end(std::string_view text) {
  while (!text.empty() &&
         (text.back() == ' ' || text.back() == '\n' || text.back() == '\r' || text.back() == '\t')) {
    text.remove_suffix(1);
  }
  return text;
}

// The first thing that other notations allow and JSON does not, or nothing. `text` starts at a token.
std::string_view first_foreign_habit(std::string_view text) {
  bool in_string = false;
  char previous = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (in_string && letter == '\\') ++at;
    if (in_string || whitespace.contains(letter)) continue;
    if (letter == '/' || letter == '#') return "comments";
    if (letter == '`') return "Markdown fences";
    if (letter == '\'') return "single quotes";
    if (text.substr(at).starts_with("NaN") || text.substr(at).starts_with("Infinity"))
      return "NaN or Infinity";
    if (previous == ',' && (letter == ']' || letter == '}')) return "comma before a closing bracket";
    previous = letter;
  }
  return {};
}

}  // namespace

// Visits every value, since simdjson's On-Demand parser checks only what is visited.
class Walk {
 public:
  // `document` may be null.
  Walk(std::string_view text, const Shape& shape, Document* document)
      : text_(text), shape_(shape), document_(document), has_escapes_(text.contains('\\')) {}
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  ~Walk() {
    if (text_.size() > kept_bytes_max) {
      buffers_.parser = ondemand::parser();
      std::string().swap(buffers_.padded);
      std::string().swap(buffers_.unescaped);
    }
  }

  bool run() {
    // Within brackets a lone scalar is a value like any other, and every value is followed by a token.
    std::string& padded = buffers_.padded;
    padded.reserve(text_.size() + 2 + simdjson::SIMDJSON_PADDING);
    padded.assign(1, '[').append(text_).push_back(']');
    const auto error = buffers_.parser.iterate(padded.data(), padded.size(), padded.capacity()).get(reader_);
    if (error == simdjson::UTF8_ERROR) return refuse("it is not UTF-8");
    if (error == simdjson::UNESCAPED_CHARS) return refuse("a string holds a raw control character");
    if (error == simdjson::UNCLOSED_STRING) return refuse("a string is never closed");
    if (error != simdjson::SUCCESS) return refuse(simdjson::error_message(error));

    size_t count = 0;
    for (auto element : reader_.get_array()) {
      ondemand::value value;
      if (element.get(value) != simdjson::SUCCESS || ++count > 1) return false;
      if (!(document_ != nullptr ? index(value, {}, 0) : check(value, 0))) return false;
    }
    return count == 0 ? refuse("it is empty") : reader_.at_end();
  }

  [[nodiscard]] std::string problem() const {
    if (!problem_.empty()) return problem_;
    const auto offset = std::min(static_cast<size_t>(original(last_token_) - text_.begin()), text_.size());
    const std::string_view habit = first_foreign_habit(text_.substr(offset));
    return fmt::format("invalid or unfinished JSON at or after byte {}: `{}`{}{}", offset,
                       printable(text_.substr(offset, 24)), habit.empty() ? "" : "; JSON has no ", habit);
  }

 private:
  static Buffers& thread_buffers() {
    thread_local Buffers buffers;
    return buffers;
  }

  bool refuse(std::string problem) {
    problem_ = std::move(problem);
    return false;
  }

  [[nodiscard]] const char* original(const char* padded) const {
    return padded == nullptr ? text_.begin() : text_.begin() + (padded - buffers_.padded.data() - 1);
  }

  // Checks `token`'s escapes, and sets `string` if it is not null.
  bool read_string(std::string_view token, ondemand::raw_json_string raw, std::string_view* string) {
    if (!has_escapes_ || !token.contains('\\')) {
      if (string != nullptr) *string = {original(token.begin()) + 1, trim_end(token).size() - 2};
      return true;
    }
    // A string never grows when it is unescaped.
    buffers_.unescaped.resize(std::max(buffers_.unescaped.size(), token.size() + simdjson::SIMDJSON_PADDING));
    auto* into = reinterpret_cast<uint8_t*>(buffers_.unescaped.data());
    std::string_view unescaped;
    if (buffers_.parser.unescape_wobbly(raw, into).get(unescaped) != simdjson::SUCCESS) return false;
    if (string != nullptr) *string = document_->unescaped_.emplace_front(unescaped);
    return true;
  }

  // Calls visit(child, key) for each child. `key` has only its key set, and that only if `wants_keys`.
  template <class Visit>
  bool visit_children(ondemand::value& value, bool wants_keys, size_t depth, const Visit& visit) {
    if (depth >= nesting_max) return refuse(fmt::format("it nests deeper than {} levels", nesting_max));
    if (*last_token_ == '[') {
      for (auto element : value.get_array()) {
        ondemand::value child;
        if (element.get(child) != simdjson::SUCCESS || !visit(child, Value())) return false;
      }
      return true;
    }
    for (auto member : value.get_object()) {
      ondemand::field field;
      if (std::move(member).get(field) != simdjson::SUCCESS) return false;
      Value key;
      if (wants_keys || has_escapes_) {
        const std::string_view token = field.key_raw_json_token();
        key.key_begin = original(token.begin());
        if (!read_string(token, field.key(), wants_keys ? &key.key : nullptr)) return false;
      }
      if (!visit(field.value(), key)) return false;
    }
    return true;
  }

  bool check(ondemand::value& value, size_t depth, std::string_view* string = nullptr) {
    const std::string_view token = value.raw_json_token();
    last_token_ = token.begin();
    if (is_container()) {
      return visit_children(value, false, depth,
                            [&](ondemand::value& child, const Value&) { return check(child, depth + 1); });
    }
    if (*last_token_ == '"') {
      ondemand::raw_json_string raw;
      return value.get_raw_json_string().get(raw) == simdjson::SUCCESS && read_string(token, raw, string);
    }
    const std::string_view word = trim_end(token);
    return is_json_number(word) || word == "true" || word == "false" || word == "null";
  }

  bool index(ondemand::value& value, Value own, size_t depth) {
    std::vector<Value>& values = document_->values_;
    if (values.size() >= shape_.values_max) {
      return refuse(fmt::format("it has more than {} values", shape_.values_max));
    }
    const size_t at = values.size();
    values.emplace_back();
    std::string_view token = value.raw_json_token();
    last_token_ = token.begin();
    if (!is_container()) {
      if (!check(value, depth, &own.string)) return false;
    } else {
      // An opaque member's nesting counts from itself, which simdjson's own limit leaves room for.
      const bool is_opaque = std::ranges::find(shape_.opaque, own.key) != shape_.opaque.end();
      const auto index_child = [&](ondemand::value& child, const Value& key) {
        return index(child, key, depth + 1);
      };
      const bool is_sound = is_opaque && depth < 16 ? check(value, 0)
                            : depth >= shape_.depth ? check(value, depth)
                                                    : visit_children(value, true, depth, index_child);
      const char* next_token = nullptr;
      if (!is_sound || reader_.current_location().get(next_token) != simdjson::SUCCESS) return false;
      token = {token.begin(), next_token};
    }
    own.text = {original(token.begin()), trim_end(token).size()};
    own.descendants = values.size() - at - 1;
    values[at] = own;
    return true;
  }

  [[nodiscard]] bool is_container() const { return *last_token_ == '{' || *last_token_ == '['; }

  std::string_view text_;
  const Shape& shape_;
  Document* document_;
  bool has_escapes_;
  Buffers& buffers_ = thread_buffers();
  ondemand::document reader_;
  const char* last_token_ = nullptr;
  std::string problem_;
};

Result<Document> Document::parse(std::string_view text, const Shape& shape) {
  Document document;
  document.values_.reserve(16);
  Walk walk(text, shape, &document);
  if (!walk.run()) return std::unexpected(Error{Fault::rejected, walk.problem()});
  return document;
}

bool is_valid(std::string_view text) {
  static constexpr Shape shape;
  return Walk(text, shape, nullptr).run();
}

std::optional<bool> Value::boolean() const {
  if (text != "true" && text != "false") return std::nullopt;
  return text == "true";
}

std::optional<int64_t> Value::integer() const {
  int64_t whole = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), whole);
      error == std::errc() && end == text.end()) {
    return whole;
  }
  double real = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), real);
  const bool is_exact =
      error == std::errc() && end == text.end() && std::abs(real) < 0x1p53 && std::trunc(real) == real;
  return is_exact ? std::optional(static_cast<int64_t>(real)) : std::nullopt;
}

const Value* Value::find(std::string_view name) const {
  if (!is_object()) return nullptr;
  for (const Value& member : *this) {
    if (member.key == name) return &member;
  }
  return nullptr;
}

}  // namespace ackbridge::json
