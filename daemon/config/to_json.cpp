#include "config/to_json.h"

#include "config/expand.h"
#include "config/scalars.h"
#include "core/json_text.h"
#include "core/lower_case.h"

namespace ackbridge::config {
namespace {

void append_scalar(std::string& json, const Node& node, std::vector<std::string>& files,
                   Diagnostics& diagnostics) {
  if (!node.quoted && (is_json_number(node.text) || parse_boolean(node.text))) {
    json += lower_case(node.text);
  } else if (const auto text = expand(node, files); !text) {
    diagnostics.push_back(text.error());
  } else if (!is_utf8(*text)) {
    diagnostics.push_back(
        {node.place, "what this refers to is not UTF-8", "store it as text, such as base64"});
  } else {
    append_json_string(json, *text);
  }
}

void append_json(std::string& json, const Node& node, std::vector<std::string>& files,
                 Diagnostics& diagnostics) {
  if (node.kind == Node::Kind::scalar) return append_scalar(json, node, files, diagnostics);
  if (node.kind == Node::Kind::null) {
    json += "null";
    return;
  }
  json += node.kind == Node::Kind::map ? '{' : '[';
  for (const Node::Child& child : node.children) {
    if (&child != node.children.data()) json += ',';
    if (child.key) {
      append_json_string(json, child.key->text);
      json += ':';
    }
    append_json(json, *child.value, files, diagnostics);
  }
  json += node.kind == Node::Kind::map ? '}' : ']';
}

}  // namespace

std::string to_json(const Node& node, std::vector<std::string>& files, Diagnostics& diagnostics) {
  std::string json;
  append_json(json, node, files, diagnostics);
  return json;
}

}  // namespace ackbridge::config
