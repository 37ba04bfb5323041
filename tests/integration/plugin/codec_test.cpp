#include "integration/plugin/rig.h"

namespace ackbridge::plugin {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST_CASE("every kind of field goes from JSON and back") {
  const std::string all =
      R"({"default":true,"tiny":-128,"whole":-9223372036854775808,"huge":18446744073709551615,"rough":0.1,)"
      R"("exact":1e+300,"text":"é\"\\\u0000","view":"v","list":[1,null],"flags":[true,false],"pair":[1,2],)"
      R"("set":["a","b"],"map":{"":"e","k\"":"v"},"numbered":{"-1":true},)"
      R"("tree":{"name":"a","children":[{"name":"b","children":[]}]},)"
      R"("status":"not_found","sides":{"left":"off","right":"ok"}})";
  CHECK(Rig("echo").answer(all) == all);
}

TEST_CASE("decoding takes text for numbers and bools, and passes over what it does not know") {
  Rig rig("echo");
  for (const auto& [body, expected] : Cases{
           {R"({"tiny":"+007","exact":"21.5","default":"1"})", R"({"default":true,"tiny":7,"exact":21.5})"},
           {R"({"default":"false","list":"[1]","text":null})", R"({"default":false,"list":[1]})"},
           {R"({"x":{"tiny":[99999999999999999999999]},"is_default":true})", "{}"},
           {"\xef\xbb\xbf {\r\n\"t\\u0069ny\" : 1 , \"text\" : \"\\ud83d\\ude00\" }\n",
            R"({"tiny":1,"text":"😀"})"},
           {R"({"list":[1],"list":[2]})", R"({"list":[2]})"},
       }) {
    CHECK(rig.answer(body) == expected);
  }
}

TEST_CASE("a decode error gives the path, what was expected and what came") {
  Rig rig("echo");
  for (const auto& [body, reason] : Cases{
           {R"({"tiny":128})", "body.tiny: expected i8, got 128"},
           {R"({"huge":-1})", "body.huge: expected u64, got -1"},
           {R"({"whole":1.5})", "body.whole: expected i64, got 1.5"},
           {R"({"rough":1e39})", "body.rough: expected f32, got 1e39"},
           {R"({"exact":"nan"})", R"(body.exact: expected f64, got "nan")"},
           {R"({"default":1})", "body.default: expected bool, got 1"},
           {R"({"text":7})", "body.text: expected string, got 7"},
           {R"({"pair":[1]})", "body.pair: expected 2 items, got 1"},
           {R"({"numbered":{"x":true}})", R"(body.numbered.x: expected i32, got "x")"},
           {R"({"tree":{"name":"a","children":[{"name":[]}]}})",
            "body.tree.children[0].name: expected string, got an array"},
           {R"({"status":200})", "body.status: expected enum(off|ok|not_found), got 200"},
           {"[]", "body: expected an object, got an array"},
           {"", "body: not JSON: it is empty"},
       }) {
    CHECK(rig.run(body).kind == Kind::undecodable);
    CHECK(rig.answer(body) == reason);
  }
}

TEST_CASE("any JSON passes through with every digit, and nothing else does") {
  Rig rig("echo_json");
  for (const char* json :
       {"1.10", "-0", "\"\"", "null", "[[],{}]", R"({"z":1,"a":[388910826520445003012345,","]})"}) {
    CHECK(rig.answer(json) == json);
  }
  for (const char* text :
       {" ",         "1,2",   "1],[2", "]",       "[1,]",        "{\"a\":1,}", "{\"a\"}", "{\"a\":}",
        "[\"a\":1]", "{a:1}", "[1 2]", "01",      "1.",          "-",          "tru",     "truex",
        "nul",       "nullx", "\"a",   "\"\\x\"", "\"\n\"",      "\"\xff\"",   "[1}",     "{\"a\":1]",
        "{} x",      "[[1]",  "1\x01", "\"a\"b",  "\"\\ud800\"", "{\"a\":1}}", "1,"}) {
    CHECK_MESSAGE(rig.answer(text).starts_with("body: not JSON: "), text);
  }
}

TEST_CASE("nesting is limited, and size is not") {
  Rig rig("echo_json");
  const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK(rig.answer(nested(512)) == nested(512));
  CHECK(rig.answer(nested(513)) == "body: nested more than 512 deep");
  CHECK(rig.answer(nested(1'000'000)) == "body: nested more than 512 deep");
  const std::string large = '"' + std::string(5'000'000, 'x') + '"';
  CHECK((rig.answer(large) == large));
  CHECK(rig.answer("1") == "1");
}

TEST_CASE("header values are read strictly, and written in one form") {
  Rig rig("echo_headers");
  const auto answer = [&](const std::string& header) {
    const size_t equals = header.find('=');
    return rig.answer(
        "", {{std::string_view(header).substr(0, equals), std::string_view(header).substr(equals + 1)}});
  };
  for (const auto& [given, written] : Cases{{"FLAG=false", "flag=false"},
                                            {"tiny=+007", "tiny=7"},
                                            {"tiny=-0", "tiny=0"},
                                            {"exact=1e3", "exact=1000"},
                                            {"exact=1e-7", "exact=0.0000001"},
                                            {"exact=.5", "exact=0.5"},
                                            {"exact=5.", "exact=5"},
                                            {"exact=-0", "exact=-0"},
                                            {"exact=nan", "exact=NaN"},
                                            {"exact=+Infinity", "exact=inf"},
                                            {"rough=-1e99", "rough=-inf"},
                                            {"Status=not_found", "status=not_found"},
                                            {"x-request-id=", "x-request-id="},
                                            {"blob=\xff\r\n", "blob=\xff\r\n"}}) {
    CHECK(answer(given) == "{} " + written);
  }
  for (const char* bad : {"flag=1", "flag=True", "flag=", "tiny=128", "tiny= 1", "tiny=1.0", "tiny=0x1",
                          "tiny=+-1", "tiny=++1", "tiny=", "huge=-0", "huge=1_0", "exact=0x1p3",
                          "exact=nan(1)", "exact=", "exact=1e", "status=", "status=200"}) {
    CHECK_MESSAGE(answer(bad).starts_with("header `"), bad);
  }
  CHECK(answer("huge=twelve") == R"(header `huge`: expected u64, got "twelve")");
  CHECK(answer("status=OK") == R"(header `status`: expected enum(off|ok|not_found), got "OK")");
  CHECK(answer("x-request-id=\xff") == R"(header `X-Request-Id`: expected string in UTF-8, got "\xff")");
  CHECK(answer("request_id=r") == "{}");
}

TEST_CASE("a contract's header replaces one of the same name") {
  CHECK(Rig("echo_headers").answer("all", {{"TINY", "+1"}, {"other", "o"}}) == "{} other=o tiny=1");
}

}  // namespace
}  // namespace ackbridge::plugin
