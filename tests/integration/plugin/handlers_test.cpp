#include "integration/plugin/rig.h"

namespace ackbridge::plugin {
namespace {

TEST_CASE("ship sends an order as one block, or drops it whole") {
  Rig rig("ship");
  CHECK(rig.answer(R"({"id":7,"items":["pen","ink"]})") ==
        R"({"order_id":7,"item":"pen"} + {"order_id":7,"item":"ink"})");
  CHECK(rig.answer(R"({"id":"7","items":"[\"pen\"]"})") == R"({"order_id":7,"item":"pen"})");
  CHECK(rig.run(R"({"id":7,"items":["pen",""]})").kind == Kind::drop);
  CHECK(rig.blocks.empty());
  CHECK(rig.run(R"({"id":7})").kind == Kind::undecodable);
  CHECK(rig.answer(R"({"id":7})") == "body.items: missing; expected [string]");
}

TEST_CASE("invoice sets the id and the partition") {
  CHECK(Rig("invoice").answer(R"({"orderId":"A-1","customer":"acme","total":120.5})") ==
        R"({"invoiceId":"INV-A-1","orderId":"A-1","amount":120.5} #INV-A-1 @acme)");
}

TEST_CASE("convert reads one contract and writes another") {
  Rig rig("convert");
  CHECK(rig.answer(R"({"size":512})",
                   {{"Task_Id", "9"}, {"chunk_no", "2"}, {"chunks_total", "3"}, {"x", "y"}}) ==
        R"({"output_key":"chunks/9/2.part"} task_id=9 chunk_no=2)");
  const Outcome outcome = rig.run(R"({"size":512})", {{"task_id", "9"}, {"chunk-no", "2"}});
  CHECK(outcome.kind == Kind::undecodable);
  CHECK(outcome.reason == "header `chunk_no`: missing; expected u32");
  CHECK(rig.blocks.empty());
}

TEST_CASE("the example in C splits lines") {
  CHECK(Rig("split_lines").answer("a\nb\n", {{"h", "v"}}) == "a h=v + b h=v");
}

TEST_CASE("a plugin declares its slots and contracts") {
  const HandlerInfo& convert = *catalog().find("convert");
  CHECK(convert.input.body == "{size: u64}");
  CHECK(convert.input.headers == "{task_id: u64, chunk_no: u32, chunks_total: u32}");
  CHECK(convert.slots.at(0).admits.at(0).headers == "{task_id: u64, chunk_no: u32}");
  CHECK(catalog().find("act")->slots.at(0).admits.size() == 5);
  CHECK(catalog().find("counter")->options == "{label: string, step: i32?}");
  CHECK(catalog().find("echo")->input.body.contains("tree: {name: string, children: [{...}]}?"));
  CHECK(Rig("act").handler->slots() == Lines{"mixed", "other"});
}

TEST_CASE("outcomes and exceptions reach the route") {
  Rig rig("act");
  CHECK(rig.run("throw").kind == Kind::error);
  CHECK(rig.answer("throw") == "no luck");
  CHECK(rig.answer("throw 42").contains("not a std::exception"));
  CHECK(rig.run("failure").kind == Kind::error);
  CHECK(rig.run("stop").kind == Kind::drop);
  CHECK(rig.run("retry after").delay == Millis(1500));
  const Outcome retry = rig.run("retry");
  CHECK(std::tie(retry.kind, retry.delay, retry.reason) ==
        std::tuple(Kind::retry, std::optional<Millis>(), "later"));
}

TEST_CASE("the context has the id, key, attempt and raw headers, and logs under route and message") {
  const Fields headers = {{"name", "first"}, {"Name", "last"}};
  Outcome outcome;
  const std::string log = log_of([&] {
    outcome =
        Rig("act").run_all({{.message = {"context", headers}, .id = "1-2", .key = "k", .failures = 2}})[0];
  });
  CHECK(outcome.reason == "1-2/k/last");
  CHECK(log.contains("route `orders`: message 1-2: attempt 3 true"));
}

TEST_CASE("several transactions are open at once, each with its own buffer, while the slot publishes") {
  Rig rig("act");
  for (int round = 0; round < 2; ++round) {
    CHECK(log_of([&] { rig.run("interleave"); }).empty());
    CHECK(rig.blocks == Lines{"mixed: 4", R"(mixed: "two" a=b c=d #i @p)", "mixed: 1 + five", "other: 3"});
  }
}

TEST_CASE("an unsettled transaction is discarded, with a warning that names route and message") {
  Rig rig("act");
  const std::string log = log_of([&] { rig.run("forget"); });
  CHECK(rig.blocks == Lines{"mixed: 2"});
  CHECK(log.contains(
      "route `orders`: message 7-0: a transaction on slot `mixed` was neither committed nor aborted"));
  CHECK(rig.answer("scoped commit") == "1 + 2");
}

TEST_CASE("a scoped transaction is settled by its return value") {
  Rig rig("act");
  CHECK(rig.answer("scoped commit") == "1 + 2");
  CHECK(rig.run("scoped abort").kind == Kind::drop);
  CHECK(rig.blocks.empty());
}

TEST_CASE("a second commit that the compiler cannot see fails the input") {
  Rig rig("act");
  const Outcome outcome = rig.run("commit twice");
  CHECK(outcome.kind == Kind::error);
  CHECK(outcome.reason.contains("already committed"));
  CHECK(rig.blocks == Lines{"mixed: 1"});
}

TEST_CASE("a failed commit returns the broker's error, and has consumed its buffer") {
  Rig rig("act");
  rig.is_down = true;
  CHECK(log_of([&] { CHECK(rig.answer("scoped commit") == "the broker is away"); }).empty());
  rig.is_down = false;
  CHECK(rig.answer("scoped commit") == "1 + 2");
}

TEST_CASE("an output that JSON cannot hold dead-letters its input, unless its transaction is aborted") {
  Rig rig("act");
  CHECK(rig.answer("not utf-8") == "slot `mixed` cannot store an output: body: the string is not UTF-8");
  CHECK(rig.answer("nameless").ends_with("this value of the enum has no name"));
  CHECK(rig.run("nan committed").kind == Kind::dead_letter);
  CHECK(rig.blocks.empty());
  CHECK(rig.run("nan aborted").kind == Kind::ack);
}

TEST_CASE("each worker has its own object of a handler class, from set-up to tear-down") {
  Rig rig("counter", R"({"label":"n"})");
  CHECK(rig.answer("") == "n 10 of 1");
  CHECK(rig.answer("") == "n 20 of 1");
  auto earlier = std::exchange(rig.worker, rig.handler->make_worker().value());
  CHECK(rig.answer("") == "n 10 of 2");
  earlier.reset();
  CHECK(rig.answer("") == "n 20 of 1");
  CHECK(Rig("counter", R"({"label":1.10,"step":"3"})").answer("") == "1.10 3 of 2");
}

TEST_CASE("options are checked without running the set-up, and their values stay out of errors") {
  const auto refusal = [](const char* name, const char* options) {
    const auto bound = catalog().bind(name, options, "r");
    REQUIRE_FALSE(bound);
    return bound.error().option + " / " + bound.error().message;
  };
  CHECK(refusal("counter", "{}") == "label / options.label: missing; expected string");
  CHECK(refusal("counter", R"({"label":"n","step":"hunter2"})") ==
        "step / options.step: expected i32, got a string");
  CHECK(refusal("counter", R"({"label":"n","step":0})") == "step / `step` cannot be 0");
  CHECK(refusal("counter", R"({"lable":"n"})").starts_with("lable / options.lable: there is no such option"));
  CHECK(refusal("ship", R"({"a":1})") == " / it takes no options");
  CHECK(catalog().bind("counter", R"({"label":"broken"})", "r").value()->make_worker().error().message ==
        "the set-up of handler `counter` failed: no database");
}

TEST_CASE("a batch handler gets the decodable inputs, and each has its own outputs and outcome") {
  Rig rig("sizes");
  CHECK(rig.handler->batch_max() == 50);
  const Fields task = {{"task_id", "8"}};
  const auto outcomes =
      rig.run_all({{{"1", task}}, {{"x", task}}, {{"0", task}}, {{"2", {}}}, {{"3", task}}});
  CHECK(rig.blocks == Lines{"other: 103", ">>other: 3", ">>>>other: 303"});
  const std::vector kinds = {Kind::ack, Kind::undecodable, Kind::drop, Kind::undecodable, Kind::ack};
  for (size_t index = 0; index < kinds.size(); ++index) CHECK(outcomes[index].kind == kinds[index]);
}

TEST_CASE("when a batch handler throws, only the input at fault fails, and no output is doubled") {
  Rig rig("sizes");
  const Fields task = {{"task_id", "8"}};
  const auto outcomes = rig.run_all({{{"1", task}}, {{"-1", task}}, {{"3", task}}});
  CHECK(rig.blocks == Lines{"other: 101", ">other: -99", ">>other: 301"});
  CHECK(outcomes[0].kind == Kind::ack);
  CHECK(std::tie(outcomes[1].kind, outcomes[1].reason) == std::tuple(Kind::error, "negative in task 8"));
  CHECK(outcomes[2].kind == Kind::ack);
}

TEST_CASE("the manual form of a contract drops the message if it does not parse") {
  Rig rig("manual_headers");
  CHECK(rig.answer("", {{"task_id", "4"}}) == "task 4");
  Outcome outcome;
  CHECK(log_of([&] {
          outcome = rig.run("", {{"task_id", "x"}});
        }).contains("header `task_id`: expected u32, got \"x\""));
  CHECK(outcome.kind == Kind::drop);
}

}  // namespace
}  // namespace ackbridge::plugin
