#include "route/selector.h"

#include <doctest/doctest.h>

namespace ackbridge::route {
namespace {

std::string in_body(std::string_view body, std::vector<std::string> steps) {
  Arena arena;
  const auto found = select({"p", false, std::move(steps)}, {.body = body}, arena);
  return found ? std::string(*found) : "error: " + found.error().message;
}

}  // namespace

TEST_CASE("a path into the body gives a scalar as text") {
  CHECK(in_body(R"({"a":"x\u0041"})", {"a"}) == "xA");
  CHECK(in_body(R"({"z":{"a":1},"a" : 18446744073709551616123 })", {"a"}) == "18446744073709551616123");
  CHECK(in_body(R"({"a":{"b":[5,{"c":true}]}})", {"a", "b", "1", "c"}) == "true");
  CHECK(in_body(R"({"caf\u00e9":7})", {"café"}) == "7");
  CHECK(in_body(R"({"0":"name"})", {"0"}) == "name");
}

TEST_CASE("a path that leads to no scalar says why") {
  for (const char* body : {R"({"b":1})", R"({"a":null})", "[1]"})
    CHECK(in_body(body, {"a"}) == "error: `p` is missing");
  CHECK(in_body("[1]", {"3"}) == "error: `p` is missing");
  CHECK(in_body(R"({"a":{}})", {"a"}) == "error: `p` is not a string, a number or a bool");
  for (const char* body : {"", "text", "7", R"({"a":"open)"})
    CHECK(in_body(body, {"a"}).contains("not a JSON object"));
}

TEST_CASE("a header is found whatever its case") {
  Arena arena;
  const std::vector<Field> headers{{"Tenant-Id", "no"}, {"Tenant", "acme"}};
  CHECK(select({"p", true, {"tenant"}}, {.headers = headers}, arena).value() == "acme");
  CHECK_FALSE(select({"p", true, {"user"}}, {.headers = headers}, arena));
}

}  // namespace ackbridge::route
