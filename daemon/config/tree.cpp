#include "config/tree.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/files.h"
#include "config/keys.h"
#include "core/json_text.h"

namespace ackbridge::config {
namespace {

bool holds_named_entries(const Node& key) {
  const auto known = std::ranges::find(file_key().keys, key.text, &Key::name);
  return known != file_key().keys.end() && known->type == Type::named;
}

std::shared_ptr<const Node> merge(const std::shared_ptr<const Node>& first,
                                  const std::shared_ptr<const Node>& second, bool is_root,
                                  Diagnostics& diagnostics) {
  if (first->kind == Node::Kind::null) return second;
  if (second->kind == Node::Kind::null) return first;
  // What is no map is kept, to be refused when the values are checked.
  if (first->kind != Node::Kind::map) return first;
  if (second->kind != Node::Kind::map) return second;

  auto both = std::make_shared<Node>(*first);
  for (const Node::Child& child : second->children) {
    const auto same = std::ranges::find_if(
        both->children, [&](const Node::Child& other) { return other.key->text == child.key->text; });
    if (same == both->children.end()) {
      both->children.push_back(child);
    } else if (is_root && holds_named_entries(*child.key)) {
      same->value = merge(same->value, child.value, false, diagnostics);
    } else {
      const Place& other = same->key->place;
      diagnostics.push_back({child.key->place,
                             fmt::format("duplicate key `{}`, also at {}:{}", printable(child.key->text),
                                         other.file, other.line),
                             "rename or remove one of them"});
    }
  }
  return both;
}

std::shared_ptr<const Node> read_one(const std::string& file, Diagnostics& diagnostics) {
  auto text = read_file(file, file_bytes_max);
  if (text) return read_yaml(std::move(*text), file, diagnostics);
  diagnostics.push_back({{file},
                         fmt::format("cannot read the config file: {}", text.error().message),
                         "give the path of a YAML file, or of a folder of them"});
  return nullptr;
}

}  // namespace

std::shared_ptr<const Node> read_tree(const std::string& path, std::vector<std::string>& files,
                                      Diagnostics& diagnostics) {
  const std::vector<std::string> found = yaml_files_at(path);
  if (found.empty()) {
    diagnostics.push_back({{path},
                           "this folder has no `*.yaml` or `*.yml` file that can be listed",
                           "add one, or name a file"});
    return nullptr;
  }
  std::shared_ptr<const Node> whole = std::make_shared<Node>(Node{.place = {path, 1, 1}});
  bool is_readable = true;
  for (const std::string& file : found) {
    files.push_back(beside("./", file));
    const auto tree = read_one(file, diagnostics);
    is_readable = is_readable && tree;
    if (tree) whole = merge(whole, tree, true, diagnostics);
  }
  return is_readable ? whole : nullptr;
}

}  // namespace ackbridge::config
