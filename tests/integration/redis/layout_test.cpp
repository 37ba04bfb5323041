// Other frameworks' entries, read from and written to a real stream.
#include <fmt/format.h>

#include <random>

#include "fixture.h"

namespace ackbridge::test {
namespace {

using namespace std::string_literals;

struct Content {
  std::string body;
  Pairs headers;
  std::string fault;
  bool operator==(const Content&) const = default;
};

doctest::String toString(const Content& content) {
  std::string text = fmt::format("{:?} fault {:?}", content.body, content.fault);
  for (const auto& [name, value] : content.headers) text += fmt::format(" {:?}={:?}", name, value);
  return text.c_str();
}

struct LayoutFixture : RedisFixture {
  Content read(const Layout& layout, const Pairs& fields) { return read_each(layout, {fields}).at(0); }

  std::vector<Content> read_each(const Layout& layout, const std::vector<Pairs>& entries) {
    subscription.layout = layout;
    for (const Pairs& fields : entries) redis.add("in", fields);
    Consumer consumer = open(std::to_string(added++));
    std::vector<Content> contents;
    for (const Input* input : consumer.read_all(entries.size())) {
      Content& content =
          contents.emplace_back(std::string(input->message.body), Pairs{}, std::string(input->fault));
      for (const auto& [name, value] : input->message.headers) content.headers.emplace_back(name, value);
    }
    return contents;
  }

  Result<Pairs> write(const Layout& layout, const Content& content) {
    std::vector<Field> headers;
    for (const auto& [name, value] : content.headers) headers.push_back({name, value});
    Outbox outputs;
    RETURN_IF_FAILED(
        outputs.add({.message = {content.body, headers}}, *broker->make_encoder({"out", layout})));
    redis.call({"DEL", "out"});
    must(publisher->send(outputs));
    return redis.entries("out").at(0).fields;
  }

  std::unique_ptr<Publisher> publisher = broker->make_publisher({{"out"}});
};

const std::string frame =
    "\x89"
    "BIN\r\n\x1a\n\0\1\0\0\0\x12\0\0\0\x1a\0\1\0\1k\0\1v{}"s;

std::string java(const std::string& text) {
  return "\xac\xed\0\5t\0"s + static_cast<char>(text.size()) + text;
}

}  // namespace

TEST_CASE_FIXTURE(LayoutFixture, "each layout is written as its framework writes it, and read back") {
  struct Example {
    Layout layout;
    Content content;
    Pairs fields;
    bool has_marker = true;
  };
  const std::vector<Example> examples{
      {{"auto"}, {"{}", {{"k", "v"}}}, {{"_payload", "{}"}, {"h:k", "v"}}},
      {{"ruststream"}, {"\xff", {}}, {{"_payload", "\xff"}}},
      {{"bento"}, {"{}", {{"k", "v"}}}, {{"body", "{}"}, {"k", "v"}}, false},
      {{"bento"}, {"{}", {{"body", "v"}}}, {{"body", "v"}, {"body", "{}"}}, false},
      {{"auto", "data"}, {"{}", {{"k", "v"}}}, {{"data", "{}"}, {"k", "v"}}, false},
      {{"faststream"}, {"{}", {{"k", "v"}}}, {{"__data__", frame}}},
      {{"watermill"},
       {"{}", {{"k", "v"}, {"_watermill_message_uuid", "m-1"}}},
       {{"_watermill_message_uuid", "m-1"}, {"metadata", "\x81\xa1k\xa1v"}, {"payload", "{}"}}},
      {{"fields"}, {R"({"id":"7","raw":{"base64":"/w=="}})"}, {{"id", "7"}, {"raw", "\xff"}}},
      {{"spring"},
       {R"({"ship":{"city":"Oslo"},"tags":["new","big"],"_class":"shop.Order"})"},
       {{"ship.city", "Oslo"}, {"tags.[0]", "new"}, {"tags.[1]", "big"}, {"_class", "shop.Order"}}},
      {{"spring"},
       {"hi", {{"_class", "java.lang.String"}}},
       {{"_class", "java.lang.String"}, {"_raw", "hi"}}},
      {{"spring"}, {"hi"}, {{"payload", "hi"}}, false},
      {{"spring_jdk"}, {R"({"sku":"A7"})"}, {{java("sku"), java("A7")}}},
      {{"spring_jdk"},
       {"\0\xf0\x9f\x98\x80"s},
       {{java("payload"), java("\xc0\x80\xed\xa0\xbd\xed\xb8\x80")}}},
  };
  for (const auto& [layout, content, fields, has_marker] : examples) {
    INFO(layout.name, " ", content.body);
    CHECK(must(write(layout, content)) == fields);
    CHECK(read(layout, fields) == content);
    CHECK((read({}, fields) == content) == has_marker);
  }
}

TEST_CASE_FIXTURE(LayoutFixture, "other forms that the frameworks write are read") {
  CHECK(read({}, {{"__data__", R"({"data":"{\"n\":1}","headers":{"k":"v"}})"}}) ==
        Content{R"({"n":1})", {{"k", "v"}}});
  CHECK(read({}, {{"__data__", R"({"data":"a","more":1})"}}) == Content{R"({"data":"a","more":1})"});
  // FastStream counts the characters of a header, not its bytes.
  CHECK(read({}, {{"__data__",
                   "\x89"
                   "BIN\r\n\x1a\n\0\1\0\0\0\x12\0\0\0\x1b\0\1\0\1k\0\1é{}"s}}) ==
        Content{"{}", {{"k", "é"}}});
  for (const std::string& metadata : {"\xde\0\1\xd9\1k\xda\0\1v"s, "\xdf\0\0\0\1\xdb\0\0\0\1k\xa1v"s}) {
    CHECK(read({}, {{"metadata", metadata}, {"_watermill_message_uuid", "m"}}) ==
          Content{"", {{"k", "v"}, {"_watermill_message_uuid", "m"}}});
  }
  CHECK(read({}, {{"@class", "A"}, {"m.[x.y]", "1"}, {"l[0].b", "2"}}) ==
        Content{R"({"l":[{"b":"2"}],"m":{"x.y":"1"},"@class":"A"})"});
  CHECK(must(write({"spring"}, {R"({"paid":true,"n":2,"none":null})"})) == Pairs{{"paid", "1"}, {"n", "2"}});
  CHECK(must(write({"watermill"}, {"x"})).at(0).second.size() == 36);
}

TEST_CASE_FIXTURE(LayoutFixture,
                  "`auto` reads an entry without a marker as plain fields, and drops no field") {
  CHECK(read({}, {{"body", "a"}, {"payload", "b"}, {"data", "c"}, {"h:k", "d"}}) ==
        Content{R"({"body":"a","payload":"b","data":"c","h:k":"d"})"});
  CHECK(read({}, {{"_watermill_message_uuid", "m"}, {"body", "a"}}) ==
        Content{R"({"_watermill_message_uuid":"m","body":"a"})"});
  CHECK(read({}, {{"_payload", "a"}, {"other", "b"}}) == Content{"a", {{"other", "b"}}});
  CHECK(read({}, {{"__data__", frame}, {"other", "b"}}) == Content{"{}", {{"k", "v"}, {"other", "b"}}});
  CHECK(read({}, {{"_class", "A"}, {"a", "1"}, {"a.b", "2"}}) ==
        Content{R"({"_class":"A","a":"1","a.b":"2"})"});
}

TEST_CASE_FIXTURE(LayoutFixture, "a damaged entry says why") {
  const auto changed = [](size_t at, char byte) { return std::string(frame).replace(at, 1, 1, byte); };
  const std::vector<std::pair<Pairs, std::string>> entries{
      {{{"__data__", frame.substr(0, 12)}}, "cut short"},
      {{{"__data__", changed(9, 2)}}, "unknown version 2"},
      {{{"__data__", changed(14, 1)}}, "offsets"},
      {{{"__data__", changed(19, 2)}}, "headers do not end"},
      {{{"_watermill_message_uuid", "m"}, {"metadata", "\x81\xa1k"}}, "MessagePack"},
      {{{"_watermill_message_uuid", "m"}, {"metadata", "\x81\xa1k\1"}}, "MessagePack"},
      {{{"_watermill_message_uuid", "m"}, {"metadata", "\xdf\xff\xff\xff\xff"}}, "MessagePack"},
      {{{"\xff", "v"}}, "not UTF-8"}};
  for (const auto& [fields, reason] : entries) CHECK_MESSAGE(read({}, fields).fault.contains(reason), reason);
  CHECK(read({"faststream"}, {{"a", "b"}}).fault == "the entry has no field `__data__`");
}

TEST_CASE_FIXTURE(LayoutFixture, "an output that its layout cannot hold is rejected before any commit") {
  for (const auto& [layout, content] :
       std::vector<std::pair<Layout, Content>>{{{"fields"}, {"{}"}},
                                               {{"fields"}, {"[1]"}},
                                               {{"spring"}, {R"({"a":null})"}},
                                               {{"faststream"}, {"", {{"k", "\xff"}}}},
                                               {{"faststream"}, {"", {{"k", std::string(65536, 'v')}}}}}) {
    CHECK(error_of(write(layout, content)).fault == Fault::rejected);
  }
}

TEST_CASE_FIXTURE(LayoutFixture, "frames with random damage are read or refused, never past their end") {
  std::mt19937 random(1);
  std::vector<Pairs> entries;
  for (int count = 0; count < 500; ++count) {
    const auto damaged = [&](std::string bytes) {
      bytes[random() % bytes.size()] = static_cast<char>(random());
      return bytes.substr(0, bytes.size() - random() % 3);
    };
    entries.push_back({{"__data__", damaged(frame)}});
    entries.push_back({{"_watermill_message_uuid", ""}, {"metadata", damaged("\x82\xa1k\xa1v\xd9\1x\xa0")}});
  }
  size_t refused = 0;
  for (const Content& content : read_each({}, entries)) {
    refused += content.fault.empty() ? 0 : 1;
    size_t size = content.body.size();
    for (const auto& header : content.headers) size += header.second.size();
    REQUIRE(size <= frame.size());
  }
  CHECK((refused > 100 && refused < entries.size()));
}

}  // namespace ackbridge::test
