#include "route/receipt.h"

#include <doctest/doctest.h>

#include <random>

namespace ackbridge::route {

using namespace std::literals;

TEST_CASE("a receipt names exactly the inputs that are finished for good") {
  for (uint64_t seed = 1; seed <= 200; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    std::vector<Input> inputs(1 + random() % 50);
    std::vector<Verdict> verdicts;
    for (Input& input : inputs) {
      input.position = {random() >> (random() % 64), random() >> (random() % 64)};
      input.message.payload = "any payload"sv.substr(random() % 10);
      verdicts.push_back({&input,
                          static_cast<Verdict::Kind>(random() % 5),
                          static_cast<uint32_t>(random()),
                          {},
                          std::string(random() % 300, 'r')});
    }
    std::string bytes;
    write_receipt(verdicts, bytes);
    std::erase_if(verdicts, [](const Verdict& verdict) { return verdict.kind >= Verdict::Kind::retry; });
    REQUIRE(bytes.empty() == verdicts.empty());
    if (verdicts.empty()) continue;

    const auto entries = read_receipt(bytes).value();
    REQUIRE(entries.size() == verdicts.size());
    for (size_t index = 0; index < entries.size(); ++index) {
      const Verdict& verdict = verdicts[index];
      CHECK(entries[index].position == verdict.input->position);
      CHECK(entries[index].hash == content_hash(verdict.input->message));
      CHECK(std::to_underlying(entries[index].precedent.kind) == std::to_underlying(verdict.kind));
      if (verdict.kind != Verdict::Kind::dead_letter) continue;
      CHECK(entries[index].precedent.failures == verdict.failures);
      CHECK(entries[index].precedent.reason == verdict.reason);
    }
    CHECK_FALSE(read_receipt(std::string_view(bytes).substr(0, bytes.size() - 1)));
  }
}

TEST_CASE("a stored receipt of format 1 still opens") {
  const auto entries =
      read_receipt(
          "\x01\x00\x0e\x02\x01\x00\x00\x00\x00\x00\x00\x80\x02\x00\x01\x09\x00\x00\x00\x00\x00\x00\x00\x05\x02no"sv)
          .value();
  REQUIRE(entries.size() == 2);
  CHECK(entries[0].position == Position{7, 1});
  CHECK(entries[0].hash == 0x8000000000000001);
  CHECK(entries[1].position == Position{7, 0});
  CHECK(entries[1].precedent.kind == Precedent::Kind::dead_lettered);
  CHECK(entries[1].precedent.failures == 5);
  CHECK(entries[1].precedent.reason == "no");
  CHECK(content_hash({}) == 0x2d06800538d394c2);  // XXH3 of no bytes.
}

TEST_CASE("a receipt of a later format is refused by its number") {
  CHECK(read_receipt("\x02").error().message.contains("format 2"));
}

TEST_CASE("the content hash sees where fields begin and end, and their order") {
  const auto hash = [](std::vector<Field> fields) { return content_hash({.entry = fields}); };
  CHECK(hash({{"a", "bc"}}) == hash({{"a", "bc"}}));
  CHECK(hash({{"a", "bc"}}) != hash({{"ab", "c"}}));
  CHECK(hash({{"a", "1"}, {"b", "2"}}) != hash({{"b", "2"}, {"a", "1"}}));
}

}  // namespace ackbridge::route
