#pragma once

#include <cstdlib>
#include <random>
#include <string>
#include <string_view>

namespace ackbridge::test {

// Awkward JSON and bytes. ACKBRIDGE_SEED picks another series.
class Generator {
 public:
  static unsigned seed() {
    const char* text = std::getenv("ACKBRIDGE_SEED");
    return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : 1;
  }

  size_t below(size_t bound) { return random_() % bound; }

  std::string bytes() {
    std::string text(below(8), '\0');
    for (char& byte : text) byte = static_cast<char>(random_());
    return text;
  }

  std::string json(size_t depth = 3) { return blank() + value(depth) + blank(); }

  // Nearly JSON, and now and then still JSON.
  std::string damaged_json() {
    std::string text = json();
    text.replace(below(text.size()), below(3),
                 pick({"", ",", ":", "\"", "\\", "{", "}", "[", "]", "0", "\xff"}));
    return text;
  }

  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }

 private:
  std::string blank() { return pick({"", "", "", " ", "\n", "\t \r\n"}); }

  std::string string() {
    return '"' +
           pick({"", "a", "id", "_headers", "_body", "_body_base64", "base64", "QQ==", R"(\u005fheaders)",
                 R"(_\u0062ody)", R"(\"_body\":)", R"(\u0000)", R"(\ud800)", R"(\ud83d\ude00)", "é",
                 R"(\\)"}) +
           '"';
  }

  std::string value(size_t depth) {
    const size_t kind = below(depth == 0 ? 2 : 6);
    if (kind == 0) return string();
    if (kind == 1)
      return pick({"null", "true", "false", "0", "-0", "1.10", "1E+999", "123456789012345678901234"});
    const bool is_object = kind > 2;
    std::string text = (is_object ? "{" : "[") + blank();
    for (size_t left = below(4); left > 0; --left) {
      if (is_object) text += blank() + string() + blank() + ':';
      text += json(depth - 1) + (left > 1 ? "," : "");
    }
    return text + (is_object ? '}' : ']');
  }

  std::mt19937 random_{seed()};
};

}  // namespace ackbridge::test
