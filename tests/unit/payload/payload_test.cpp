#include "queue/payload/payload.h"

#include <doctest/doctest.h>

#include <vector>

#include "generator.h"
#include "json/document.h"

namespace ackbridge::queue {
namespace {

using Headers = std::vector<std::pair<std::string, std::string>>;

Result<std::string> encode(const Output& output) {
  std::string bytes = "before";
  RETURN_IF_FAILED(make_payload_encoder()->encode(output, bytes));
  return bytes.substr(6);
}

std::string encode(std::string_view body, const Headers& headers = {}) {
  std::vector<Field> fields;
  for (const auto& [name, value] : headers) fields.push_back({name, value});
  return encode(Output{.message = {.body = body, .headers = fields}}).value();
}

bool decodes_as(std::string_view payload, std::string_view body, const Headers& headers = {}) {
  Arena arena;
  const Message message = decode_payload(payload, arena);
  Headers decoded;
  for (const auto& [name, value] : message.headers) decoded.emplace_back(name, value);
  return message.body == body && decoded == headers && message.payload == payload;
}

TEST_CASE("a JSON body is the payload byte for byte") {
  for (const std::string_view body : {R"({"z":1,"a":3889108265204450030123,"f":1.10})", R"({"a":"\u0000"})",
                                      " [1e999]\n", "null", R"({"nested":{"_body":1},"_id":"_headers"})"}) {
    CHECK(encode(body) == body);
  }
}

TEST_CASE("headers and other bodies take the documented forms") {
  CHECK(encode(R"({"id":7})", {{"a", "1"}}) == R"({"_headers":{"a":"1"},"id":7})");
  CHECK(encode("{}", {{"a", "\xff"}}) == R"({"_headers":{"a":{"base64":"/w=="}}})");
  CHECK(encode("[1]", {{"a", "1"}}) == R"({"_body":[1],"_headers":{"a":"1"}})");
  CHECK(encode(R"({"_headers":1})") == R"({"_body":{"_headers":1}})");
  CHECK(encode("hello") == R"({"_body_base64":"aGVsbG8="})");
  CHECK(encode("") == R"({"_body_base64":""})");
  CHECK(encode("{}", {{"\xff", "v"}}) == R"({"_headers":[[{"base64":"/w=="},"v"]]})");
}

TEST_CASE("a producer may write the convention in its own way") {
  CHECK(decodes_as(R"({"id": 7, "_headers": {"n": 5, "s": "x"}})", R"({"id": 7})", {{"n", "5"}, {"s", "x"}}));
  CHECK(decodes_as(R"({"a":1,"_headers":{},"b":2})", R"({"a":1,"b":2})"));
  CHECK(decodes_as(R"({"_headers": {"a": "1"}, "_body": "text"})", R"("text")", {{"a", "1"}}));
}

TEST_CASE("a payload that only resembles the convention is the body as it is") {
  for (const std::string_view payload :
       {R"({"_headers":5})", R"({"_headers":["a"]})", R"({"_body":1,"more":2})", R"({"_body_base64":"*"})",
        R"({"_body_base64":"Q=Q="})", R"(["_body"])"}) {
    CAPTURE(payload);
    CHECK(decodes_as(payload, payload));
  }
}

TEST_CASE("a payload from a queue is forwarded untouched") {
  CHECK(encode(Output{.message = {.payload = R"({"_body": 1})"}}) == R"({"_body": 1})");
}

TEST_CASE("what a queue cannot hold is rejected with the reason") {
  const auto reason = [](const Output& output) { return encode(output).error().message; };
  CHECK(reason({.partition = std::string_view("a\0b", 3)}) ==
        "partition `a\\x00b` holds a control character");
  CHECK(reason({.id = "\xff"}) == "id `\\xff` is not UTF-8");
  CHECK(reason({.partition = std::string(256, 'p')}).ends_with("over the limit of 255 characters"));
  CHECK(reason({.id = std::string(65'536, 'i')}).ends_with("over the limit of 65535 bytes"));
  CHECK(reason({.message = {.body = std::string(body_bytes_max + 1, 'b')}}).contains("over the limit"));
  std::string accented;
  for (int count = 0; count < 255; ++count) accented += "é";
  CHECK(encode(Output{.partition = accented}));
}

TEST_CASE("bodies at and past the nesting limit come back") {
  for (const size_t levels : {json::nesting_max - 1, json::nesting_max, json::nesting_max + 1}) {
    const std::string body = std::string(levels, '[') + std::string(levels, ']');
    const std::string payload = encode(body, {{"a", "1"}});
    CHECK(json::is_valid(payload));
    CHECK(decodes_as(payload, body, {{"a", "1"}}));
  }
}

TEST_CASE("any body and headers come back byte for byte") {
  test::Generator generate;
  const auto text = [&] {
    return generate.below(3) == 0 ? generate.bytes() : generate.pick({"", "a", "_body", "\"é\n"});
  };
  for (int round = 0; round < 20'000; ++round) {
    const size_t kind = generate.below(6);
    const std::string body = kind == 0   ? generate.bytes()
                             : kind == 1 ? generate.damaged_json()
                                         : generate.json();
    Headers headers(generate.below(2) * generate.below(4));
    for (auto& header : headers) header = {text(), generate.below(4) == 0 ? generate.json(1) : text()};
    const std::string payload = encode(body, headers);
    INFO("seed ", test::Generator::seed(), ": ", body, " as ", payload);
    REQUIRE(json::is_valid(payload));
    REQUIRE(decodes_as(payload, body, headers));
  }
}

}  // namespace
}  // namespace ackbridge::queue
