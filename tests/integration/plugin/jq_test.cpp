#include <thread>

#include "core/json_builder.h"
#include "integration/plugin/rig.h"

namespace ackbridge::plugin {
namespace {

std::string jq_options(std::string_view program) { return JsonObject().add("program", program).text(); }

TEST_CASE("each result of a jq program is one message, and none drops the input") {
  Rig rig("jq", jq_options("def tag: {item: .}; .items[] | tag # A comment may end it."));
  CHECK(rig.answer(R"({"items":["pen",null,[true,{}],"é\n\u0000"]})") ==
        R"({"item":"pen"} + {"item":null} + {"item":[true,{}]} + {"item":"é\u000a\u0000"})");
  CHECK(rig.run(R"({"items":[]})").kind == Kind::drop);
  CHECK(rig.blocks.empty());
  CHECK(Rig("jq", jq_options("false, null")).answer("1") == "false + null");
}

TEST_CASE("a jq program reads the headers, which its outputs keep unless told otherwise") {
  const Fields headers = {{"Tenant", "acme"}, {"bytes", "\xff"}};
  CHECK(Rig("jq", jq_options("[., $headers]")).answer("1", headers) ==
        "[1,{\"Tenant\":\"acme\",\"bytes\":\"\ufffd\"}] Tenant=acme bytes=\xff");
  CHECK(Rig("jq", jq_options("{$headers}")).answer("1") == R"({"headers":{}})");
  CHECK(Rig("jq", R"({"program":"$headers.Tenant, .","keep_headers":false,"raw":true})")
            .answer("[1]", headers) == "acme + [1]");
}

TEST_CASE("numbers that pass through jq keep every digit, and others are written as jq would") {
  Rig rig("jq", jq_options(".seen = true | del(.seen)"));
  for (const char* number :
       {"3889108265204450030", "-9223372036854775809", "123456789012345678901234567890", "9007199254740993",
        "999999999999999", "100000000000000000000", "1.10", "-0", "0"}) {
    const std::string body = fmt::format(R"({{"z":{},"a":[{}]}})", number, number);
    CHECK(rig.answer(body) == body);
  }
  CHECK(Rig("jq", jq_options("map(tostring)")).answer("[100000000000000,3889108265204450030]") ==
        R"(["100000000000000","3889108265204450030"])");
  CHECK(Rig("jq", jq_options("[. * 1000000, . / 4, nan, infinite]")).answer("10") ==
        "[10000000,2.5,null,1.7976931348623157e+308]");
}

TEST_CASE("a jq program that fails half-way sends nothing, and the next input starts afresh") {
  Rig rig("jq", jq_options(R"(1, if . == "error" then error({code: 7}) elif . == "fatal" then "no"|halt_error
                                 elif . == "halt" then halt else .a end, 3)"));
  const auto verdict = [&](const char* body) {
    const Outcome outcome = rig.run(body);
    CHECK(rig.blocks.empty());
    return std::pair(outcome.kind, outcome.reason);
  };
  CHECK(verdict(R"("error")") == std::pair(Kind::error, std::string(R"(jq: {"code":7})")));
  CHECK(verdict(R"("fatal")") == std::pair(Kind::dead_letter, std::string("no")));
  CHECK(verdict("5").second.contains("Cannot index number"));
  CHECK(verdict("{a:1}").first == Kind::undecodable);
  CHECK(verdict("nan").first == Kind::undecodable);
  CHECK(rig.answer(R"("halt")") == "1");
  CHECK(rig.answer(R"({"a":2})") == "1 + 2 + 3");
}

TEST_CASE("a jq program's results are limited in depth and size") {
  Rig deep("jq", jq_options("reduce range(.) as $level (0; [.])"));
  CHECK(deep.answer("512").size() == 1025);
  CHECK(deep.answer("513") == "a result of the program: nested more than 512 deep");
  Rig endless("jq", R"json({"program":"\"x\" * 16000000 | repeat(.)","raw":true})json");
  CHECK(endless.answer("0").contains("exceeds the limit of 256 MiB"));
  CHECK(endless.blocks.empty());
}

TEST_CASE("jq's debug goes to the log") {
  Rig rig("jq", jq_options("debug"));
  CHECK(log_of([&] { CHECK(rig.answer("[1]") == "[1]"); }).contains("message 7-0: [1]"));
}

TEST_CASE("a jq program that does not compile is refused with its line") {
  for (const auto& [program, line, words] :
       {std::tuple{".a\n| frobnicate\n| .b\n", 2, "frobnicate/0 is not defined"},
        {"$headers\n|\n$other", 3, "$other is not defined"},
        {".a |\n\n", 1, "syntax error"},
        {".) | (.", 1, "syntax error"},
        {"", 1, "syntax error"},
        {"import \"a\" as a; .", 1, "syntax error"}}) {
    const auto bound = catalog().bind("jq", jq_options(program), "r");
    REQUIRE_FALSE(bound);
    INFO(program, ": ", bound.error().message);
    CHECK(bound.error().option == "program");
    CHECK(bound.error().line == line);
    CHECK(bound.error().message.contains(words));
  }
}

TEST_CASE("a thread that has run jq may outlive the plugin") {
  const auto run_and_unload = [] {
    Catalog own;
    REQUIRE(own.add_file(test::build_path("plugins/jq.so")));
    CHECK(Rig("jq", jq_options(". + 1 | tostring"), own).answer("1.5") == R"("2.5")");
  };
  std::jthread(run_and_unload).join();
}

}  // namespace
}  // namespace ackbridge::plugin
