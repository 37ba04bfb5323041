#include <algorithm>

#include "integration/conformance/brokers/subject.h"

namespace ackbridge::test {
namespace {

using Serials = std::vector<uint64_t>;

struct EachSink : EachBroker {
  [[nodiscard]] std::unique_ptr<Sink> open_sink(const std::string& name,
                                                const Tenure& tenure = {.epoch = "e1",
                                                                        .incarnation = "i1"}) const {
    auto sink = broker->make_sink(destinations);
    must(sink->open(name, tenure));
    return sink;
  }
};

Serials serials(const std::vector<Receipt>& receipts) {
  Serials found;
  for (const auto& receipt : receipts) found.push_back(receipt.number);
  return found;
}

std::optional<Signer> signer(Sink& sink, const std::string& name) {
  const auto all = must(sink.signers());
  const auto found = std::ranges::find(all, name, &Signer::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

TEST_CASE_FIXTURE(EachSink, "a commit stores its outputs and its receipt's bytes") {
  const std::string bytes("\0\xff\r\n%s", 6);
  auto outputs = outbox({"1", "2"});
  outputs.append(outbox({"3"}, 1));
  must(open_sink("a")->commit(outputs, {1, bytes}));

  CHECK(stored() == Texts{"1", "2"});
  CHECK(stored("side") == Texts{"3"});
  CHECK(must(open_sink("b")->receipts("a", 0, 10)).at(0).bytes == bytes);
}

TEST_CASE_FIXTURE(EachSink, "receipts are paged and discarded by number") {
  const auto sink = open_sink("a");
  for (uint64_t number = 1; number <= 12; ++number) must(sink->commit(outbox({"1"}), {number, "r"}));

  CHECK(serials(must(sink->receipts("a", 8, 3))) == Serials{9, 10, 11});
  CHECK(must(sink->receipts("a", 12, 3)).empty());
  CHECK(signer(*open_sink("b"), "a").value().last_receipt == 12);
  must(sink->discard("a", 10));
  CHECK(serials(must(sink->receipts("a", 0, 100))) == Serials{11, 12});
}

TEST_CASE_FIXTURE(EachSink, "a revoked name cannot commit, and is a signer until its receipts are gone") {
  const auto old = open_sink("a");
  must(old->commit(outbox({"1"}), {1, "r"}));
  const auto successor = open_sink("b");
  CHECK(signer(*successor, "a").value().permitted);
  must(successor->revoke("a"));

  CHECK(fails_as(Fault::fenced, old->commit(outbox({"2"}), {2, "r"})));
  CHECK(stored() == Texts{"1"});
  CHECK(serials(must(successor->receipts("a", 0, 10))) == Serials{1});
  CHECK_FALSE(signer(*successor, "a").value().permitted);
  must(successor->discard("a", 1));
  CHECK_FALSE(signer(*successor, "a"));
}

TEST_CASE_FIXTURE(EachSink, "a new incarnation of the source ends the permits of the old one alone") {
  const auto old = open_sink("a");
  const auto stranger = open_sink("b", {.epoch = "e2", .incarnation = "i1"});
  must(old->commit(outbox({"1"}), {1, "r"}));
  const auto first = open_sink("c", {.epoch = "e1", .incarnation = "i2"});
  const auto second = open_sink("d", {.epoch = "e1", .incarnation = "i2"});

  CHECK(fails_as(Fault::fenced, old->commit(outbox({"2"}), {2, "r"})));
  must(stranger->commit(outbox({"3"}), {1, "r"}));
  must(first->commit(outbox({"4"}), {1, "r"}));
  CHECK(stored() == Texts{"1", "3", "4"});
  CHECK(serials(must(second->receipts("a", 0, 10))) == Serials{1});
}

TEST_CASE_FIXTURE(EachSink, "epochs are apart, and a purge ends only the one that it names") {
  const auto old = open_sink("a");
  must(old->commit(outbox({"1"}), {1, "r"}));
  const auto next = open_sink("b", {.epoch = "e2", .former_epochs = "e1", .incarnation = "i1"});
  must(next->commit(outbox({"2"}), {1, "r"}));
  CHECK_FALSE(signer(*next, "a"));

  must(next->purge("e1"));
  CHECK(fails_as(Fault::fenced, old->commit(outbox({"3"}), {2, "r"})));
  CHECK(must(open_sink("c")->receipts("a", 0, 10)).empty());
  CHECK(serials(must(next->receipts("b", 0, 10))) == Serials{1});
}

TEST_CASE_FIXTURE(EachSink,
                  "a commit whose reply is lost is an outage, and its receipt tells what happened") {
  const auto sink = open_sink("a");
  must(sink->commit(outbox({"1"}), {1, "r"}));
  site->proxy().arm({.kind = Trap::Kind::drop_reply, .marker = "second receipt"});
  CHECK(fails_as(Fault::outage, sink->commit(outbox({"2"}), {2, "second receipt"})));

  CHECK(serials(must(open_sink("b")->receipts("a", 0, 10))) == Serials{1, 2});
  CHECK(stored() == Texts{"1", "2"});
}

TEST_CASE_FIXTURE(EachSink, "a commit that arrives after its name was revoked stores nothing") {
  const auto sink = open_sink("a");
  must(sink->commit(outbox({"1"}), {1, "r"}));
  site->proxy().arm({.kind = Trap::Kind::late_request, .marker = "second receipt"});
  CHECK(fails_as(Fault::outage, sink->commit(outbox({"2"}), {2, "second receipt"})));

  const auto successor = open_sink("b");
  must(successor->revoke("a"));
  site->proxy().release();
  REQUIRE(eventually([&] { return !site->proxy().has_late_request(); }));
  CHECK(serials(must(successor->receipts("a", 0, 10))) == Serials{1});
  CHECK(stored() == Texts{"1"});
}

TEST_CASE_FIXTURE(EachBroker, "a publisher fails in an outage, and then reconnects by itself") {
  const auto publisher = broker->make_publisher(destinations);
  must(publisher->send(outbox({"1", "2"})));
  site->proxy().stop();
  CHECK(fails_as(Fault::outage, publisher->send(outbox({"3"}))));
  site->proxy().start();
  CHECK(eventually([&] { return publisher->send(outbox({"4"})).has_value(); }));
  CHECK(stored() == Texts{"1", "2", "4"});
}

TEST_CASE_FIXTURE(EachBroker, "blocks that threads publish at once do not interleave") {
  const auto publisher = broker->make_publisher(destinations);
  {
    std::vector<std::jthread> threads;
    for (const std::string text : {"1", "2", "3", "4"}) {
      threads.emplace_back([&, block = outbox(Texts(5, text))] {
        for (int round = 0; round < 20; ++round) CHECK(publisher->send(block).has_value());
      });
    }
  }
  const auto texts = stored();
  REQUIRE(texts.size() == 400);
  for (size_t i = 0; i < texts.size(); ++i) REQUIRE(texts[i] == texts[i - (i % 5)]);
}

}  // namespace ackbridge::test
