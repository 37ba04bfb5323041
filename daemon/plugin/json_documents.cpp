#include "plugin/json_documents.h"

#include <simdjson.h>

#include <cstring>
#include <vector>

namespace ackbridge::plugin {
namespace {

namespace ondemand = simdjson::ondemand;
using simdjson::error_code;

// More than this is given back after use, so that one large message does not keep it.
constexpr size_t kept_bytes_max = size_t{1} << 20;

struct Document {
  std::vector<char> text;  // A padded copy, in which strings are unescaped in place.
  std::vector<ab_json> values;
};

// A token runs up to the next one.
std::string_view trimmed(std::string_view token) {
  while (!token.empty() && static_cast<unsigned char>(token.back()) <= ' ') token.remove_suffix(1);
  return token;
}

// On-Demand, not DOM: it gives each number's own digits, and has no trouble with those beyond 64 bits.
class Flattener {
 public:
  Flattener(ondemand::parser& parser, Document& document, std::vector<uint8_t>& unescaped)
      : parser_(parser), document_(document), unescaped_(unescaped) {}

  error_code add_items(ondemand::array array, size_t depth) {
    for (auto item : array) {
      ondemand::value value;
      SIMDJSON_TRY(item.get(value));
      SIMDJSON_TRY(add(value, depth));
    }
    return {};
  }

 private:
  error_code add_token(ab_json_kind kind, std::string_view text) {
    document_.values.push_back({kind, 1, {text.begin(), text.size()}});
    return {};
  }

  error_code add_string(std::string_view token, ondemand::raw_json_string raw) {
    token = trimmed(token);
    std::string_view text = token.substr(1, token.size() - 2);
    if (text.contains('\\')) {
      unescaped_.resize(std::max(unescaped_.size(), text.size() + simdjson::SIMDJSON_PADDING));
      uint8_t* cursor = unescaped_.data();
      std::string_view plain;
      SIMDJSON_TRY(parser_.unescape(raw, cursor).get(plain));
      char* const home = &document_.text[static_cast<size_t>(text.data() - document_.text.data())];
      text = {static_cast<char*>(std::memcpy(home, plain.data(), plain.size())), plain.size()};
    }
    return add_token(AB_JSON_STRING, text);
  }

  error_code add_members(ondemand::object object, size_t depth) {
    for (auto member : object) {
      ondemand::field field;
      SIMDJSON_TRY(std::move(member).get(field));
      SIMDJSON_TRY(add_string(field.key_raw_json_token(), field.key()));
      SIMDJSON_TRY(add(field.value(), depth));
    }
    return {};
  }

  error_code add_container(ondemand::value& value, ab_json_kind kind, size_t depth) {
    if (depth > json_depth_max) return simdjson::DEPTH_ERROR;
    const size_t first = document_.values.size();
    add_token(kind, {});
    if (kind == AB_JSON_ARRAY) {
      ondemand::array array;
      SIMDJSON_TRY(value.get_array().get(array));
      SIMDJSON_TRY(add_items(array, depth));
    } else {
      ondemand::object object;
      SIMDJSON_TRY(value.get_object().get(object));
      SIMDJSON_TRY(add_members(object, depth));
    }
    document_.values[first].span = static_cast<uint32_t>(document_.values.size() - first);
    return {};
  }

  error_code add(ondemand::value& value, size_t depth) {
    const std::string_view token = value.raw_json_token();
    switch (token.empty() ? '\0' : token.front()) {
      case '[':
        return add_container(value, AB_JSON_ARRAY, depth + 1);
      case '{':
        return add_container(value, AB_JSON_OBJECT, depth + 1);
      case '"': {
        ondemand::raw_json_string raw;
        SIMDJSON_TRY(value.get_raw_json_string().get(raw));
        return add_string(token, raw);
      }
      case 't':
      case 'f':
        SIMDJSON_TRY(value.get_bool().error());
        return add_token(AB_JSON_BOOL, trimmed(token));
      case 'n':
        SIMDJSON_TRY(value.is_null().error());
        return add_token(AB_JSON_NULL, trimmed(token));
      default:
        SIMDJSON_TRY(value.get_double().error());
        return add_token(AB_JSON_NUMBER, trimmed(token));
    }
  }

  ondemand::parser& parser_;
  Document& document_;
  std::vector<uint8_t>& unescaped_;
};

std::string_view explain(error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR:
      return "it is not UTF-8";
    case simdjson::UNCLOSED_STRING:
      return "a string is never closed";
    case simdjson::UNESCAPED_CHARS:
    case simdjson::STRING_ERROR:
      return "a string holds a control character or a bad escape";
    case simdjson::NUMBER_ERROR:
      return "a number is malformed or out of range";
    case simdjson::INCORRECT_TYPE:
      return "a value is missing, or is text without quotes";
    case simdjson::EMPTY:
      return "it is empty";
    case simdjson::TRAILING_CONTENT:
      return "there is more than one value";
    default:
      return "a comma, colon, quote or bracket is missing or out of place";
  }
}

}  // namespace

struct JsonDocuments::State {
  ondemand::parser parser;
  std::vector<uint8_t> unescaped;
  std::vector<Document> documents;
  size_t used = 0;
  size_t bytes = 0;

  error_code parse(std::string_view text, Document& document) {
    // As the one item of an array, a scalar needs no code of its own.
    const size_t size = text.size() + 2;
    document.text.resize(std::max(document.text.size(), size + simdjson::SIMDJSON_PADDING));
    document.text[0] = '[';
    text.copy(&document.text[1], text.size());
    document.text[size - 1] = ']';
    document.values.clear();

    ondemand::document wrapped;
    ondemand::array array;
    SIMDJSON_TRY(parser.iterate(document.text.data(), size, document.text.size()).get(wrapped));
    SIMDJSON_TRY(wrapped.get_array().get(array));
    SIMDJSON_TRY(Flattener(parser, document, unescaped).add_items(array, 0));
    if (document.values.empty() && wrapped.at_end()) return simdjson::EMPTY;
    if (!wrapped.at_end()) return simdjson::TAPE_ERROR;
    return document.values[0].span == document.values.size() ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
  }
};

JsonDocuments::JsonDocuments() : state_(std::make_unique<State>()) {}
JsonDocuments::~JsonDocuments() = default;

Result<const ab_json*> JsonDocuments::parse(std::string_view text) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  if (state_->used == state_->documents.size()) state_->documents.emplace_back();
  Document& document = state_->documents[state_->used];
  const size_t held = document.text.size();
  const error_code error = state_->parse(text, document);
  state_->bytes += document.text.size() - held;
  if (error == simdjson::DEPTH_ERROR)
    return fail(Fault::rejected, "nested more than {} deep", json_depth_max);
  if (error != simdjson::SUCCESS) return fail(Fault::rejected, "not JSON: {}", explain(error));
  ++state_->used;
  return document.values.data();
}

void JsonDocuments::clear() {
  state_->used = 0;
  if (state_->bytes > kept_bytes_max) state_ = std::make_unique<State>();
}

}  // namespace ackbridge::plugin
