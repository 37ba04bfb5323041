#include <doctest/doctest.h>

#include <array>

#include "generator.h"
#include "json/document.h"

namespace ackbridge::json {
namespace {

std::string nested(size_t levels) { return std::string(levels, '[') + std::string(levels, ']'); }

TEST_CASE("every value keeps the text that was written") {
  const std::string text = R"( { "a" : [ 1.10 , "x\ty" , {} ] , "\u0062":3889108265204450030 } )";
  const auto document = Document::parse(text);
  REQUIRE(document);
  const Value& root = document->root();
  CHECK(root.text == text.substr(1, text.size() - 2));
  CHECK(root.find("b")->integer() == 3889108265204450030);
  CHECK(root.find("c") == nullptr);
  std::string elements;
  for (const Value& element : *root.find("a"))
    elements += fmt::format("{}={};", element.text, element.string);
  CHECK(elements == "1.10=;\"x\\ty\"=x\ty;{}=;");
}

TEST_CASE("what is not JSON is refused, also where it is not indexed") {
  for (const std::string_view text : {"",
                                      " ",
                                      "1,2",
                                      "1] [2",
                                      "[",
                                      "]",
                                      "{",
                                      "[1,]",
                                      "[,]",
                                      "{]",
                                      "01",
                                      "1.",
                                      ".5",
                                      "-",
                                      "+1",
                                      "1e",
                                      "NaN",
                                      "tru",
                                      "nulll",
                                      "1 2",
                                      "'a'",
                                      "\"a",
                                      "\"a\"b",
                                      R"(["a":1])",
                                      R"({"a"})",
                                      "{1:2}",
                                      "\"\n\"",
                                      "\"\xff\"",
                                      R"("\x")",
                                      R"("\u12")",
                                      R"({"\q":1})",
                                      R"({"a":1,})",
                                      R"({"a":})",
                                      R"({"a":"b":1})",
                                      "\xef\xbb\xbf{}",
                                      "1\f"}) {
    CAPTURE(text);
    CHECK_FALSE(is_valid(text));
    CHECK_FALSE(Document::parse(text));
    CHECK_FALSE(Document::parse(fmt::format(R"({{"a":{{"b":{}}}}})", text), {.depth = 1}));
  }
}

TEST_CASE("generated JSON is valid, and checking agrees with parsing on damaged JSON") {
  test::Generator generate;
  for (int round = 0; round < 5000; ++round) {
    const std::string sound = generate.json();
    const std::string damaged = generate.damaged_json();
    INFO("seed ", test::Generator::seed(), ": ", sound, " and ", damaged);
    REQUIRE(is_valid(sound));
    REQUIRE(is_valid(damaged) == Document::parse(damaged).has_value());
  }
}

TEST_CASE("nesting is limited, and counts afresh in an opaque member") {
  CHECK(is_valid(nested(nesting_max)));
  CHECK(Document::parse(nested(nesting_max + 1)).error().message == "it nests deeper than 1000 levels");
  CHECK_FALSE(is_valid(nested(1'000'000)));
  constexpr std::array<std::string_view, 1> opaque{"data"};
  const std::string text = R"([{"data":)" + nested(nesting_max) + "}]";
  const auto document = Document::parse(text, {.opaque = opaque});
  REQUIRE(document);
  CHECK(document->root().descendants == 2);
}

TEST_CASE("an error says where it is") {
  CHECK(Document::parse(R"({"a":1,"b":oops})").error().message ==
        "invalid or unfinished JSON at or after byte 11: `oops}`");
}

}  // namespace
}  // namespace ackbridge::json
