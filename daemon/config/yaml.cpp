#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "config/node.h"
#include "config/secrets.h"
#include "config/syntax.h"
#include "core/json_text.h"

namespace ackbridge::config {
namespace {

// Ends the parse: yaml-cpp gives an event handler no other way.
struct Fatal : std::exception {
  explicit Fatal(Diagnostic cause) : diagnostic(std::move(cause)) {}
  Diagnostic diagnostic;
};

// Builds from events, because yaml-cpp's own tree hides repeated keys and may hold cycles.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(Place file, Diagnostics& diagnostics) : file_(std::move(file)), diagnostics_(diagnostics) {}

  [[nodiscard]] std::shared_ptr<const Node> root() const { return root_; }
  [[nodiscard]] int last_line() const { return last_line_; }
  [[nodiscard]] Place place_of(const YAML::Mark& mark, size_t width = 1) const {
    return {file_.file, mark.line + 1, mark.column + 1, static_cast<int>(width), file_.text};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({std::make_shared<Node>(Node{Node::Kind::null, place_of(mark)})}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    last_line_ = mark.line + 1;
    const bool quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    const Place place = place_of(mark, text.size() + (quoted ? 2 : 0));
    if (!quoted) refuse_tag(tag, place);
    if (!is_utf8(text)) throw Fatal({place, "this text is not UTF-8", "save the file as UTF-8"});
    if (const auto pasted = find_pasted_character(text, place); pasted && !quoted) throw Fatal(*pasted);
    add({.node = std::make_shared<Node>(Node{Node::Kind::scalar, place, text, quoted}), .bytes = text.size()},
        anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw Fatal({place_of(mark), "this alias refers to a value that holds it", "remove the alias"});
    }
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  // A node with the size that it would have if its aliases were written out.
  struct Measured {
    std::shared_ptr<Node> node;
    size_t bytes = 0;
    size_t nodes = 1;
    size_t depth = 0;
  };

  struct Open {
    Measured whole;
    YAML::anchor_t anchor;
    std::shared_ptr<const Node> key;
    std::map<std::string_view, const Node*> keys;
    std::vector<std::shared_ptr<const Node>> merged;
  };

  static void refuse_tag(const std::string& tag, const Place& place) {
    if (tag.empty() || tag == "?") return;
    throw Fatal({place, "a value that begins with `!` is a YAML tag, and tags are not supported",
                 "put the value in quotes; `${NAME}` and `${file:PATH}` bring in text from elsewhere"});
  }

  static Fatal too_deep(const Place& place) {
    return Fatal({place, fmt::format("values are nested more than {} deep", depth_max), "flatten them"});
  }

  void open(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    refuse_tag(tag, place_of(mark));
    if (open_.size() >= depth_max) throw too_deep(place_of(mark));
    open_.push_back({{std::make_shared<Node>(Node{kind, place_of(mark)})}, anchor});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    for (const auto& base : closed.merged) {
      for (const Node::Child& child : base->children) {
        if (closed.keys.emplace(child.key->text, child.key.get()).second) {
          closed.whole.node->children.push_back(child);
        }
      }
    }
    add(closed.whole, closed.anchor);
  }

  void add(const Measured& value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = value;
    if (open_.empty()) return set_root(value.node);

    Open& parent = open_.back();
    Measured& whole = parent.whole;
    whole.bytes += value.bytes;
    whole.nodes += value.nodes;
    whole.depth = std::max(whole.depth, value.depth + 1);
    if (whole.depth > depth_max) throw too_deep(whole.node->place);
    if (whole.nodes > nodes_max || whole.bytes > text_bytes_max) {
      throw Fatal({whole.node->place,
                   fmt::format("with its aliases written out, this has more than {} values or {} MiB",
                               nodes_max, text_bytes_max >> 20),
                   "use fewer aliases of aliases"});
    }

    if (whole.node->kind == Node::Kind::list) {
      whole.node->children.push_back({nullptr, value.node});
    } else if (parent.key) {
      add_member(parent, std::exchange(parent.key, nullptr), value.node);
    } else if (value.node->kind == Node::Kind::scalar) {
      parent.key = value.node;
    } else {
      throw Fatal({value.node->place, "a key must be text, and this is read as a map, a list or null",
                   "put the whole value in quotes, as in `stream: \"{orders}:in\"`"});
    }
  }

  void set_root(const std::shared_ptr<const Node>& node) {
    if (node->kind == Node::Kind::null) return;
    if (root_) {
      throw Fatal({node->place, "a second YAML document begins here",
                   "remove the `---` above, or line this up with the first key of the file"});
    }
    root_ = node;
  }

  void add_member(Open& map, const std::shared_ptr<const Node>& key,
                  const std::shared_ptr<const Node>& value) {
    if (key->text == "<<" && !key->quoted) {
      if (value->kind != Node::Kind::list) return merge(map, *key, value);
      for (const Node::Child& base : value->children) merge(map, *key, base.value);
    } else if (const auto [first, is_new] = map.keys.emplace(key->text, key.get()); is_new) {
      map.whole.node->children.push_back({key, value});
    } else {
      const int first_line = first->second->place.line;
      diagnostics_.push_back({key->place,
                              fmt::format("duplicate key `{}`, on line {} and line {}",
                                          printable(mask_secrets(key->text)), first_line, key->place.line),
                              "rename or remove one of them"});
    }
  }

  void merge(Open& map, const Node& key, const std::shared_ptr<const Node>& base) {
    if (base->kind == Node::Kind::map) return map.merged.push_back(base);
    diagnostics_.push_back(
        {key.place, "`<<` merges only maps", "give it the alias of a map, as in `<<: *base`"});
  }

  Place file_;
  Diagnostics& diagnostics_;
  std::shared_ptr<const Node> root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Measured> anchors_;
  int last_line_ = 1;
};

// So that the parser's lines and columns are those of the text that diagnostics show.
std::string with_plain_line_ends(std::string_view text) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at, 2) != "\r\n") plain += text[at] == '\r' ? '\n' : text[at];
  }
  if (!plain.ends_with('\n')) plain += '\n';
  return plain;
}

}  // namespace

std::shared_ptr<const Node> read_yaml(std::string text, const std::string& path, Diagnostics& diagnostics) {
  Place file{path, 1, 1};
  // yaml-cpp decodes UTF-16 and UTF-32 itself; their diagnostics go without the source line.
  if (!std::string_view(text).substr(0, 4).contains('\0')) {
    file.text = std::make_shared<std::string>(with_plain_line_ends(text));
    // Without an end marker, yaml-cpp lets the end of the file close a quote.
    text = *file.text + "...\n";
  }

  TreeBuilder builder(file, diagnostics);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    // yaml-cpp reports empty documents for ever at a stray comma.
    constexpr int documents_max = 16;
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == documents_max) throw YAML::ParserException(YAML::Mark(), "stray punctuation");
    }
  } catch (const Fatal& fatal) {
    diagnostics.push_back(fatal.diagnostic);
    return nullptr;
  } catch (const YAML::Exception& error) {
    diagnostics.push_back(explain_syntax_error(builder.place_of(error.mark), error.msg, builder.last_line()));
    return nullptr;
  }
  return builder.root() ? builder.root() : std::make_shared<Node>(Node{.place = file});
}

}  // namespace ackbridge::config
