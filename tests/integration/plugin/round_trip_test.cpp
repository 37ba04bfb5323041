// Random values, each spelt in a random way, must come back in their one canonical spelling.
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <random>

#include "integration/plugin/rig.h"

namespace ackbridge::plugin {
namespace {

struct Spelling {
  std::string given;
  std::string canonical;
};

class Speller {
 public:
  explicit Speller(uint64_t seed) : random_(seed) {}

  size_t below(size_t bound) { return random_() % bound; }

  template <class T>
  Spelling integer() {
    using Limits = std::numeric_limits<T>;
    const std::array<T, 4> values{Limits::min(), Limits::max(), static_cast<T>(random_()),
                                  static_cast<T>(random_() >> below(64))};
    const std::string text = std::to_string(values[below(values.size())]);
    return {text, text};
  }

  template <class T, class Bits>
  Spelling real(auto... format) {
    T value = std::bit_cast<T>(static_cast<Bits>(random_()));
    if (!std::isfinite(value) || below(2) == 0) value = static_cast<T>(below(100'000)) / 100;
    std::array<char, 400> digits{};
    return {fmt::format("{:.17e}", value),
            {digits.data(), std::to_chars(digits.begin(), digits.end(), value, format...).ptr}};
  }

  Spelling one_of(std::initializer_list<const char*> choices) {
    const char* const text = choices.begin()[below(choices.size())];
    return {text, text};
  }

  Spelling string() {
    static const std::array<Spelling, 10> characters{
        {{"a", "a"},
         {"\\u0062", "b"},
         {"plain, and eight or more", "plain, and eight or more"},
         {"\\\"", "\\\""},
         {"\\u005c", "\\\\"},
         {"\\n", "\\u000a"},
         {"\\u0000", "\\u0000"},
         {"\\/\x7f", "/\x7f"},
         {"é\\u20AC", "é€"},
         {"\\ud83d\\ude00", "😀"}}};
    return list("\"\"", "", [&] { return characters[below(characters.size())]; });
  }

  std::string bytes() {
    std::string text(below(40), '\0');
    std::ranges::generate(text, [&] { return static_cast<char>(random_()); });
    return text;
  }

  Spelling list(std::string_view brackets, std::string_view comma, const std::function<Spelling()>& item) {
    Spelling all{{brackets[0]}, {brackets[0]}};
    for (size_t index = 0, count = below(5); index < count; ++index) {
      const Spelling next = item();
      all.given.append(index == 0 ? "" : comma).append(next.given);
      all.canonical.append(index == 0 ? "" : comma).append(next.canonical);
    }
    return {all.given + brackets[1], all.canonical + brackets[1]};
  }

  // Given in any order, with blanks and a member that the struct lacks.
  Spelling object(const std::vector<std::pair<const char*, Spelling>>& members) {
    Lines given{"\"unknown\":" + any(2).given};
    Lines canonical;
    for (const auto& [name, value] : members) {
      given.push_back(fmt::format("\"{}\" :\t{}\r\n", name, value.given));
      canonical.push_back(fmt::format("\"{}\":{}", name, value.canonical));
    }
    std::ranges::shuffle(given, random_);
    return {fmt::format("{{ {}}}", fmt::join(given, ",")), fmt::format("{{{}}}", fmt::join(canonical, ","))};
  }

  Spelling tree(int depth) {
    return object({{"name", string()}, {"children", depth == 0 ? one_of({"[]"}) : list("[]", ",", [&] {
                                          return tree(depth - 1);
                                        })}});
  }

  Spelling any(int depth) {
    switch (below(depth == 0 ? 3 : 5)) {
      case 0:
        return one_of({"null", "true", "1.10", "-0", "1E+2", "123456789012345678901234567890"});
      case 1:
        return integer<int64_t>();
      case 2:
        return string();
      case 3:
        return list("[]", ",", [&] { return any(depth - 1); });
      default:
        return list("{}", ",", [&] {
          const Spelling name = string();
          const Spelling value = any(depth - 1);
          return Spelling{name.given + " : " + value.given, name.canonical + ':' + value.canonical};
        });
    }
  }

 private:
  std::mt19937_64 random_;
};

// `--rand-seed=N` tries others.
void for_each_seed(const std::function<void(Speller&)>& property) {
  const uint64_t first = doctest::getContextOptions()->rand_seed;
  for (uint64_t seed = first; seed < first + 1000; ++seed) {
    CAPTURE(seed);
    Speller speller(seed);
    property(speller);
  }
}

TEST_CASE("random structs survive a round trip through JSON") {
  Rig rig("echo");
  for_each_seed([&](Speller& spell) {
    std::vector<std::pair<const char*, Spelling>> members{
        {"default", spell.one_of({"true", "false"})},
        {"tiny", spell.integer<int8_t>()},
        {"whole", spell.integer<int64_t>()},
        {"huge", spell.integer<uint64_t>()},
        {"rough", spell.real<float, uint32_t>()},
        {"exact", spell.real<double, uint64_t>()},
        {"text", spell.string()},
        {"view", spell.string()},
        {"list",
         spell.list("[]", ",",
                    [&] { return spell.below(3) == 0 ? spell.one_of({"null"}) : spell.integer<int>(); })},
        {"tree", spell.tree(3)},
        {"status", spell.one_of({"\"off\"", "\"ok\"", "\"not_found\""})}};
    std::erase_if(members, [&](const auto&) { return spell.below(4) == 0; });
    const Spelling body = spell.object(members);
    REQUIRE(rig.answer(body.given) == body.canonical);
    REQUIRE(rig.answer(body.canonical) == body.canonical);
  });
}

TEST_CASE("random documents survive a round trip as ab::Json") {
  Rig rig("echo_json");
  for_each_seed([&](Speller& spell) {
    const Spelling body = spell.any(5);
    REQUIRE(rig.answer(body.given) == body.canonical);
  });
}

TEST_CASE("random contracts survive a round trip through headers") {
  Rig rig("echo_headers");
  for_each_seed([&](Speller& spell) {
    const std::string blob = spell.bytes();
    const std::string text = spell.string().canonical;
    std::vector<std::pair<std::string, Spelling>> headers{
        {"flag", spell.one_of({"true", "false"})},
        {"tiny", spell.integer<int8_t>()},
        {"huge", spell.integer<uint64_t>()},
        {"rough", spell.real<float, uint32_t>(std::chars_format::fixed)},
        {"exact", spell.real<double, uint64_t>(std::chars_format::fixed)},
        {"x-request-id", {text, text}},
        {"blob", {blob, blob}},
        {"status", spell.one_of({"off", "ok", "not_found"})}};
    std::erase_if(headers, [&](const auto&) { return spell.below(4) == 0; });

    std::string expected = "{}";
    Fields given{{"undeclared", blob}};
    Fields canonical;
    for (auto& [name, value] : headers) {
      expected += fmt::format(" {}={}", name, value.canonical);
      char& letter = name[spell.below(name.size())];
      letter = static_cast<char>(std::toupper(letter));
      given.insert(given.begin() + static_cast<long>(spell.below(given.size() + 1)), {name, value.given});
      canonical.push_back({name, value.canonical});
    }
    REQUIRE(rig.answer("", given) == expected);
    REQUIRE(rig.answer("", canonical) == expected);
  });
}

}  // namespace
}  // namespace ackbridge::plugin
