// Spring Data Redis records: an object flattened into fields such as `ship.city` and `tags.[0]`, or one
// value.
#include <algorithm>

#include "core/json_text.h"
#include "json/base64.h"
#include "redis/formats.h"
#include "redis/java_string.h"

namespace ackbridge::redis {
namespace {

constexpr std::string_view class_field = "_class";
constexpr std::string_view jackson_class_field = "@class";
constexpr size_t depth_max = 100;

// A field, and what is left of its name after the steps that lead to it.
struct Leaf {
  std::string_view rest;
  std::string_view value;
  std::string_view step;
  bool is_bracketed = false;
  bool is_last = false;

  // False if the name is no path.
  bool advance() {
    is_bracketed = rest.starts_with('[');
    const size_t end = is_bracketed ? rest.find(']') : std::min(rest.find_first_of(".["), rest.size());
    if (end == 0 || end == std::string_view::npos) return false;
    step = is_bracketed ? rest.substr(1, end - 1) : rest.substr(0, end);
    rest.remove_prefix(end + (is_bracketed ? 1 : 0));
    is_last = rest.empty();
    if (rest.starts_with('.')) rest.remove_prefix(1);
    return true;
  }
};

// False if the names do not make a tree, as with `a` beside `a.b`.
bool append_tree(std::string& json, std::span<Leaf> leaves, size_t depth) {
  if (depth > depth_max || !std::ranges::all_of(leaves, &Leaf::advance)) return false;
  // By length first, so that indexes come in their order.
  std::ranges::sort(leaves, {}, [](const Leaf& leaf) { return std::pair(leaf.step.size(), leaf.step); });
  bool is_list = depth > 0;
  size_t index = 0;
  for (size_t at = 0; is_list && at < leaves.size(); ++at) {
    if (at > 0 && leaves[at].step != leaves[at - 1].step) ++index;
    is_list = leaves[at].is_bracketed && leaves[at].step == std::to_string(index);
  }

  json += is_list ? '[' : '{';
  for (auto first = leaves.begin(); first != leaves.end();) {
    const auto last =
        std::find_if(first, leaves.end(), [&](const Leaf& leaf) { return leaf.step != first->step; });
    if (first != leaves.begin()) json += ',';
    if (!is_list) {
      if (!is_utf8(first->step)) return false;
      append_json_string(json, first->step);
      json += ':';
    }
    if (first->is_last && last - first == 1) {
      json::append_bytes(json, first->value);
    } else if (!append_tree(json, {first, last}, depth + 1)) {
      return false;
    }
    first = last;
  }
  json += is_list ? ']' : '}';
  return true;
}

class Flattener {
 public:
  explicit Flattener(bool is_jackson) : list_step_(is_jackson ? "[" : ".[") {}

  void add(std::string_view name, std::string_view value) { fields.push_back({arena_.copy(name), value}); }

  // Like Spring, it writes no field for null or for an empty list.
  Status flatten(const json::Value& value, size_t depth) {
    if (depth > depth_max) return fail(Fault::rejected, "the body nests deeper than {} levels", depth_max);
    const size_t size = path_.size();
    size_t index = 0;
    for (const json::Value& inner : value) {
      if (value.is_array()) {
        fmt::format_to(std::back_inserter(path_), "{}{}]", list_step_, index++);
      } else {
        path_.append(depth > 0 ? "." : "").append(inner.key);
      }
      // Each field repeats its path, so a small body can grow without bound.
      name_bytes_ += path_.size();
      if (name_bytes_ > body_bytes_max) return fail(Fault::rejected, "the field names are too long");
      const std::string_view text = inner.is_string() ? inner.string : json::bytes_of(inner, arena_);
      if (const auto truth = inner.boolean(); truth && list_step_.size() > 1) {
        add(path_, *truth ? "1" : "0");
      } else if (inner.is_array() || (inner.is_object() && text.data() == inner.text.data())) {
        RETURN_IF_FAILED(flatten(inner, depth + 1));
      } else if (!inner.is_null()) {
        add(path_, text);
      }
      path_.resize(size);
    }
    return {};
  }

  std::vector<Field> fields;

 private:
  std::string_view list_step_;
  Arena arena_;
  std::string path_;
  size_t name_bytes_ = 0;
};

}  // namespace

bool has_spring_marker(std::span<const Field> entry) {
  return std::ranges::any_of(entry, [](const Field& field) {
    return field.name == class_field || field.name == jackson_class_field || from_java_string(field.name);
  });
}

Status read_spring(Reading& reading) {
  std::vector<Field> fields;
  fields.reserve(reading.entry.size());
  for (Field field : reading.entry) {
    for (std::string_view* bytes : {&field.name, &field.value}) {
      if (const auto text = from_java_string(*bytes)) *bytes = reading.keep(*text);
    }
    if (field.name.starts_with(header_prefix)) {
      reading.headers.push_back({field.name.substr(header_prefix.size()), field.value});
    } else {
      fields.push_back(field);
    }
  }

  if (fields.size() == 1 && fields[0].name == "payload") {
    reading.body = fields[0].value;
    return {};
  }
  const auto raw = std::ranges::find(fields, "_raw", &Field::name);
  const auto type = std::ranges::find(fields, class_field, &Field::name);
  if (fields.size() == 2 && raw != fields.end() && type != fields.end()) {
    reading.body = raw->value;
    reading.headers.push_back(*type);
    return {};
  }

  std::vector<Leaf> leaves;
  leaves.reserve(fields.size());
  for (const Field& field : fields) leaves.push_back({field.name, field.value});
  reading.scratch.clear();
  if (!append_tree(reading.scratch, leaves, 0)) return read_fields(reading, fields);
  reading.body = reading.keep(reading.scratch);
  return {};
}

Status write_spring(const Output& output, Writing& writing, bool as_java) {
  const Message& message = output.message;
  const auto document = json::Document::parse(message.body);
  const json::Value* object = document && document->root().is_object() ? &document->root() : nullptr;
  const auto type = object != nullptr && object->find(class_field) != nullptr
                        ? message.headers.end()
                        : std::ranges::find(message.headers, class_field, &Field::name);

  Flattener record(object != nullptr && object->find(jackson_class_field) != nullptr);
  if (type != message.headers.end()) record.add(class_field, type->value);
  if (object == nullptr) {
    record.add(record.fields.empty() ? "payload" : "_raw", message.body);
  } else {
    RETURN_IF_FAILED(record.flatten(*object, 0));
    if (record.fields.empty())
      return fail(Fault::rejected, "the body has no value, and a stream entry needs a field");
  }
  for (auto header = message.headers.begin(); header != message.headers.end(); ++header) {
    if (header != type) record.add(std::string(header_prefix).append(header->name), header->value);
  }

  writing.begin(record.fields.size());
  for (const Field& field : record.fields) {
    for (const std::string_view text : {field.name, field.value}) {
      // What is not text was read as another serialized object, and stays one.
      if (as_java && is_utf8(text)) {
        append_argument(writing.bytes, to_java_string(text));
      } else {
        append_argument(writing.bytes, text);
      }
    }
  }
  return {};
}

}  // namespace ackbridge::redis
