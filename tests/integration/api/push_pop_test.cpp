#include <future>

#include "fixture.h"
#include "http/url.h"
#include "support/raw_socket.h"

namespace ackbridge::queue {
namespace {

TEST_CASE_FIXTURE(Served, "a pushed message is popped in the documented shapes") {
  const Json pushed =
      post("push",
           R"({"items":[{"queue":"mail","partition":"u7","transactionId":"m-1","payload":{"to":"ann"}}]})");
  CHECK(pushed.status() == 201);
  const std::string id = pushed[0]["message_id"].string();
  CHECK(
      pushed.text() ==
      fill(
          R"([{"index":0,"message_id":"$1","transaction_id":"m-1","queueName":"mail","status":"queued","offset":0}])",
          {id}));

  const Json popped = pop("mail");
  const std::string time = popped["messages"][0]["createdAt"].string();
  CHECK(time.size() == std::string_view("2026-03-01T10:00:00.123456Z").size());
  const std::string address = fill(R"("partition":"u7","partitionId":$1,"leaseId":$2,"consumerGroup":"g")",
                                   {popped["partitionId"].text(), popped["leaseId"].text()});
  CHECK(popped.text() ==
        fill(R"({"success":true,"queue":"mail",$1,"messages":[{"id":"$2","transactionId":"m-1",)"
             R"("traceId":null,"data":{"to":"ann"},"producerSub":null,"createdAt":"$3",$1,)"
             R"("deliveryAttempt":1,"offset":0}],"partitionsClaimed":1})",
             {address, id, time}));
  const Json leased = pop("mail");
  CHECK(leased.status() == 204);
  CHECK_FALSE(leased.response().header("Content-Length"));
}

TEST_CASE_FIXTURE(Served, "a payload comes back as it was written") {
  const std::vector<std::string> payloads{
      R"({"a":"\u0000"})", R"({"z":1,"a":3889108265204450030123,"f":1.10})", "{ \"data\" :\n[ ] }", "null",
      R"("\ud800")",       std::string(1000, '[') + std::string(1000, ']')};
  for (const std::string& payload : payloads) {
    REQUIRE(post("push", fill(R"({"items":[{"payload": $1 ,"queue":"q"}]})", {payload})).status() == 201);
    CHECK(get("pop/queue/q?autoAck=true")
              .response()
              .body.contains(fill(R"("data":$1,"producerSub")", {payload})));
  }
}

TEST_CASE_FIXTURE(Served, "a repeated id is a duplicate, and an empty one is no id") {
  push("q", {"a"});
  const Json results = post("push", R"({"items":[
      {"queue":"q","partition":"p","transactionId":"a","payload":1},
      {"queue":"q","partition":"other","transactionId":"a","payload":2},
      {"queue":"q","partition":"other","transactionId":"a","payload":3},
      {"queue":"q","partition":null,"transactionId":"","payload":4},
      {"queue":"q","transactionId":"","payload":5,"unknown":[]}]})");
  CHECK(results.each("status") == R"("duplicate" "queued" "duplicate" "queued" "queued")");
  CHECK(results[0]["message_id"].text() == get("pop/queue/q/partition/p")["messages"][0]["id"].text());
  CHECK(results[3]["transaction_id"].text() == results[3]["message_id"].text());
  CHECK(get("pop/queue/q/partition/Default")["messages"].each("data") == "4 5");
  CHECK(post("push", R"({"items":[]})").text() == "[]");
}

TEST_CASE_FIXTURE(Served, "a bad push is a 400 that names the cause, and stores none of its items") {
  const auto with = [](const std::string& item) {
    return fill(R"({"items":[{"queue":"q","payload":1},$1]})", {item});
  };
  for (const auto& [body, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "bad body: it is empty"},
           {"[]", "must be a JSON object"},
           {"{}", "missing field `items`"},
           {R"({"items":{}})", "`items` must be an array"},
           {with("5"), "expected an object"},
           {with(R"({"payload":1})"), "missing field `queue`"},
           {with(R"({"queue":"q","data":1})"), "missing field `payload`"},
           {with(R"({"queue":"q","partition":7,"payload":1})"), "`partition` must be a string"},
           {with(R"({"queue":"q","payload":1,"payload":2})"), "duplicate field `payload`"},
           {with(R"({"queue":"q","payload":{"a":01}})"), "invalid or unfinished JSON"},
           {with(R"({"queue":"q","payload":["\"//",],})"), "no comma before a closing bracket"},
           {with("// the second\n5"), "no comments"},
           {with("{'queue':'q'}"), "no single quotes"},
           {with(R"({"queue":"q","payload":-Infinity})"), "no NaN or Infinity"},
           {"```json\n{}\n```", "no Markdown fences"},
           {with(R"({"queue":"q","transactionId":"\ud800","payload":1})"), "whole Unicode characters"},
           {with(R"({"queue":"q","partition":"a\u0000b","payload":1})"), "control character"},
           {with(fill(R"({"queue":"$1","payload":1})", {std::string(256, 'q')})), "255"},
           {with(fill(R"({"queue":"q","payload":$1})", {std::string(100'000, '[')})), "deeper than 1000"}}) {
    const Json reply = post("push", body);
    CAPTURE(reply.text());
    CHECK(reply.status() == 400);
    CHECK(reply["error"].string().contains(cause));
  }
  CHECK(pop("q").status() == 204);
}

TEST_CASE_FIXTURE(Served, "a body with a byte order mark and CRLF line ends is read like any other") {
  CHECK(post("push", "\xef\xbb\xbf{\r\n\"items\":[{\"queue\":\"q\",\"payload\":1\r\n}]}\r\n").status() ==
        201);
  CHECK(pop("q")["messages"].each("data") == "1");
}

TEST_CASE_FIXTURE(Served, "names may hold slashes, quotes and any letters") {
  push(R"(a/b \"é\"; --)", {"m"}, "100%/?");
  const std::string queue = "a/b \"é\"; --";
  const Json popped = get(fill("pop/queue/$1/partition/$2?subscriptionMode=all&consumerGroup=$1",
                               {http::percent_encode(queue), http::percent_encode("100%/?")}));
  CHECK(popped["queue"].string() == queue);
  CHECK(popped["consumerGroup"].string() == queue);
  CHECK(ack(popped["messages"][0])["success"].text() == "true");
}

TEST_CASE_FIXTURE(Served, "a pop claims one partition unless told otherwise, and batch is the total") {
  for (const char* partition : {"a", "b", "c", "d"}) push("q", {"1", "2"}, partition);
  CHECK(pop("q")["messages"].each("data") == R"("1" "2")");
  CHECK(pop("q", "batch=0")["messages"].size() == 1);
  const Json rest = pop("q", "partitions=10&batch=3");
  CHECK(rest["messages"].size() == 3);
  CHECK(rest["partitionsClaimed"].text() == "2");
  CHECK(get("pop/queue/q/partition/missing").status() == 204);
}

TEST_CASE_FIXTURE(Served,
                  "a new group starts at the end unless it asks for more, and queue mode at the start") {
  push("q", {"old"});
  CHECK(get("pop/queue/q?consumerGroup=late").status() == 204);
  push("q", {"new"});
  CHECK(get("pop/queue/q?consumerGroup=late&subscriptionMode=all")["messages"].each("data") == R"("new")");
  CHECK(get("pop/queue/q?consumerGroup=dated&subscriptionFrom=2001-01-01T00:00:00Z")["messages"].size() == 2);
  const Json plain = get("pop/queue/q?autoAck=true");
  CHECK(plain["consumerGroup"].string() == "__QUEUE_MODE__");
  CHECK(plain["leaseId"].string().empty());
  CHECK(plain["messages"].size() == 2);
  CHECK(get("pop/queue/q").status() == 204);
}

TEST_CASE_FIXTURE(Served, "a pop by namespace or task spans queues") {
  push("shop.mail.eu", {"mail"});
  push("shop.sms", {"sms"});
  push("other.mail", {"other"});
  const Json popped = get("pop?namespace=shop&task=mail");
  CHECK(popped["queue"].string().empty());
  CHECK(popped["messages"].each("data") == R"("mail")");
  CHECK(get("pop?namespace=shop&partitions=9")["messages"].each("data") == R"("sms")");
  const Json neither = get("pop");
  CHECK(neither.status() == 400);
  CHECK(neither.text() == R"({"success":false,"error":"namespace or task is required","messages":[]})");
}

TEST_CASE_FIXTURE(Served, "a bad pop parameter is a 400 and leases nothing") {
  push("q", {"m"});
  for (const std::string parameter :
       {"batch=ten", "batch=1.5", "wait=1", "timeout=-1", "autoAck=yes", "leaseSeconds="}) {
    const http::Response response = pop("q", parameter).response();
    CHECK(response.status == 400);
    CHECK(response.content_type.starts_with("text/plain"));
    CHECK(response.body.contains(parameter.substr(0, parameter.find('='))));
  }
  CHECK(pop("q", "subscriptionFrom=soon").status() == 400);
  CHECK(http::Client({.url = url()}).send({.method = "HEAD", .target = "/api/v1/pop/queue/q"})->status ==
        405);
  CHECK(pop("q", "batch=9223372036854775807&leaseSeconds=9223372036854775807&autopilot=true")["messages"]
            .size() == 1);
}

TEST_CASE_FIXTURE(Served, "a long poll ends with its timeout, a push, or the server") {
  const auto start = Clock::now();
  CHECK(pop("q", "wait=true&timeout=200").status() == 204);
  CHECK(Clock::now() - start >= 200ms);

  const auto poll = [url = url()] {
    return Json(
        http::Client({.url = url})
            .send({.target = "/api/v1/pop/queue/q?wait=true&timeout=9223372036854775807", .wait = 30s})
            .value());
  };
  auto woken = std::async(std::launch::async, poll);
  CHECK(woken.wait_for(200ms) == std::future_status::timeout);
  push("q", {"m"});
  CHECK(woken.get()["messages"].each("data") == R"("m")");

  const test::RawSocket stopped(port());
  stopped.send(
      "GET /health HTTP/1.1\r\n\r\nGET /api/v1/pop/queue/q?wait=true&timeout=600000 HTTP/1.1\r\n\r\n");
  REQUIRE(stopped.read().starts_with("HTTP/1.1 200"));
  const auto stop_began = Clock::now();
  stop();
  CHECK(Clock::now() - stop_began < 10s);
}

TEST_CASE_FIXTURE(Served, "a message is not lost to a client that died in a long poll") {
  REQUIRE(pop("q").status() == 204);
  {
    const test::RawSocket doomed(port());
    doomed.send(
        "GET /api/v1/pop/queue/q?consumerGroup=g&wait=true&timeout=600000&leaseSeconds=600 HTTP/1.1\r\n\r\n");
    CHECK(pop("q", "wait=true&timeout=200").status() == 204);
  }
  push("q", {"m"});
  CHECK(pop("q", "wait=true")["messages"].each("deliveryAttempt") == "1");
}

TEST_CASE_FIXTURE(Served, "a pop whose reply cannot be written is undone") {
  REQUIRE(post("push", fill(R"({"items":[{"queue":"q","payload":"$1"}]})", {std::string(16'000'000, 'x')}))
              .status() == 201);
  {
    const test::RawSocket doomed(port());
    doomed.send("GET /api/v1/pop/queue/q?leaseSeconds=600 HTTP/1.1\r\n\r\n");
    REQUIRE(doomed.read().starts_with("HTTP/1.1 200"));
  }
  CHECK(get("pop/queue/q?wait=true")["messages"].each("deliveryAttempt") == "1");
}

}  // namespace
}  // namespace ackbridge::queue
