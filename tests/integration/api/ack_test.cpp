#include "fixture.h"

namespace ackbridge::queue {
namespace {

// Acks `message` and pushes its invoice.
std::string invoicing(const Json& message) {
  return fill(R"({"operations":[{"type":"ack",$1,"status":"completed"},
      {"type":"push","items":[{"queue":"invoices","partition":$2,"transactionId":"INV-$3","payload":{"order":"$3"}}]}]})",
              {address_of(message), message["partition"].text(), message["data"].string()});
}

TEST_CASE_FIXTURE(Served, "orders are acknowledged and invoiced together, once each") {
  for (const char* customer : {"acme", "globex", "initech"}) push("orders", {customer}, customer);
  for (int count = 0; count < 3; ++count) {
    const Json order = pop("orders", "batch=10&wait=true")["messages"][0];
    const Json reply = post("transaction", invoicing(order));
    CHECK(reply.keys() == "transactionId success results");
    CHECK(
        reply["results"].text() ==
        fill(
            R"([{"index":0,"type":"ack","success":true,"transactionId":"$1","error":null,"dlq":false},)"
            R"({"index":1,"type":"push","success":true,"transactionId":"INV-$1","messageId":$2,"queueName":"invoices"}])",
            {order["data"].string(), reply["results"][1]["messageId"].text()}));
  }
  const Json invoices = get("pop/queue/invoices?batch=10&partitions=10");
  CHECK(invoices["partitionsClaimed"].text() == "3");
  CHECK(invoices["messages"].size() == 3);
  CHECK(pop("orders").status() == 204);

  CHECK(remove("resources/queues/orders").text() == R"({"deleted":true,"queue":"orders","existed":true})");
  CHECK(remove("resources/queues/orders").text() ==
        R"({"deleted":false,"queue":"orders","existed":false,"message":"Queue not found"})");
  CHECK(get("pop/queue/orders").status() == 204);
}

TEST_CASE_FIXTURE(Served, "a consumer whose lease ran out can neither commit, acknowledge nor renew") {
  push("orders", {"A"});
  const Json slow = pop("orders", "leaseSeconds=1")["messages"][0];
  const Json successor = pop("orders", "wait=true")["messages"][0];
  CHECK(successor["deliveryAttempt"].text() == "2");

  const Json refused = post("transaction", invoicing(slow));
  CHECK(refused.status() == 200);
  CHECK(refused.keys() == "transactionId success reason error results");
  CHECK(refused["reason"].string() == "ack_rejected");
  CHECK(refused["error"].string().ends_with("invalid or expired lease; transaction rolled back"));
  const std::string unfenced =
      fill(R"({"requiredLeases":[$1],"operations":[{"type":"push","queue":"invoices"},
      {"type":"ack","transactionId":"A","partitionId":$2,"consumerGroup":"g"}]})",
           {slow["leaseId"].text(), slow["partitionId"].text()});
  CHECK(post("transaction", unfenced)["reason"].string() == "ack_rejected");
  CHECK(ack(slow)["error"].string() == "invalid or expired lease");
  CHECK(
      post("lease/" + slow["leaseId"].string() + "/extend", "").text() ==
      fill(
          R"({"leaseId":$1,"success":false,"renewed":0,"newExpiresAt":null,"expiresAt":null,"lease_expires_at":null})",
          {slow["leaseId"].text()}));
  CHECK(get("pop/queue/invoices").status() == 204);
  CHECK(post("transaction", invoicing(successor))["success"].text() == "true");
}

TEST_CASE_FIXTURE(Served, "a duplicate output rolls the acknowledgement back") {
  push("invoices", {"INV-A"});
  push("orders", {"A"});
  const Json order = pop("orders")["messages"][0];
  const Json reply = post("transaction", invoicing(order));
  CHECK(reply["reason"].string() == "duplicate");
  CHECK(reply["error"].string().starts_with("QDUP"));
  CHECK(
      ack(order).text() ==
      R"({"index":0,"transactionId":"A","success":true,"error":null,"leaseReleased":true,"dlq":false,"noop":false})");
}

TEST_CASE_FIXTURE(Served, "a transaction's pushes take their shorter forms") {
  const Json reply = post("transaction", R"({"kv":[],"operations":[
      {"type":"push","queue":"q","data":[1],"traceId":"0190a1b2-0000-7000-8000-000000000001"},
      {"type":"push","items":[{"queue":"q","transactionId":"a"},{"queue":"q","transactionId":"a"}]}]})");
  CHECK(reply["results"].each("index") == "0 1 2");
  CHECK_FALSE(reply["results"][1].has("duplicate"));
  CHECK(reply["results"][2]["duplicate"].text() == "true");
  const Json messages = pop("q")["messages"];
  CHECK(messages.each("data") == "[1] {}");
  CHECK(messages.each("traceId") == R"("0190a1b2-0000-7000-8000-000000000001" null)");
  CHECK(post("transaction", R"({"operations":[]})")["success"].text() == "true");
}

TEST_CASE_FIXTURE(Served,
                  "a malformed transaction, or one with a guard that is not supported, commits nothing") {
  for (const char* body :
       {"{", "{}", R"({"operations":[$1,{"type":"pop"}]})", R"({"operations":[$1,{"type":"push"}]})",
        R"({"operations":[$1],"kv":[{}]})", R"({"operations":[$1],"timers":[{}]})",
        R"({"operations":[$1],"requiredLeases":[5]})"}) {
    CAPTURE(body);
    const Json reply = post("transaction", fill(body, {R"({"type":"push","queue":"q"})"}));
    CHECK(reply.status() == 400);
    CHECK(reply["reason"].string() == "bad_request");
  }
  CHECK(pop("q").status() == 204);
}

TEST_CASE_FIXTURE(Served, "a batch of acknowledgements is answered item by item") {
  push("q", {"a", "b", "c"});
  const Json messages = pop("q")["messages"];
  const Json results = post("ack/batch", fill(R"({"consumerGroup":"g","acknowledgments":[
      {$1,"status":"ok"},{},{$2,"status":"anything else","error":"smtp\u0000down"}]})",
                                              {address_of(messages[0]), address_of(messages[1])}));
  CHECK(results.status() == 200);
  CHECK(results.each("success") == "true false true");
  CHECK(results[1]["error"].string() == "consumer not found");
  CHECK(pop("q")["messages"].each("data") == R"("b" "c")");
  CHECK(post("ack/batch", "{}").status() == 400);
  CHECK(post("ack", R"({"transactionId":5})").status() == 400);
}

TEST_CASE_FIXTURE(Served,
                  "the fourth failure dead-letters a message, a retry costs nothing, and dlq is at once") {
  push("q", {"a", "b"});
  std::string dead;
  for (const char* status : {"failed", "retry", "failed", "retry", "failed", "failed", "dlq"}) {
    dead += ack(pop("q", "batch=1")["messages"][0], status)["dlq"].text() + " ";
  }
  CHECK(dead == "false false false false false true true ");
  CHECK(pop("q").status() == 204);
}

TEST_CASE_FIXTURE(Served, "a lease is extended, and never shortened") {
  push("q", {"a"}, "one");
  push("q", {"a"}, "two");
  const std::string path =
      "lease/" + pop("q", "partitions=2&leaseSeconds=30")["leaseId"].string() + "/extend";
  const Json minute = post(path, "not JSON");
  CHECK(minute["renewed"].text() == "2");
  const Json hour = post(path, R"({"seconds":3600})");
  CHECK(hour["newExpiresAt"].string() > minute["newExpiresAt"].string());
  CHECK(post(path, R"({"seconds":-5})")["expiresAt"].string() == hour["lease_expires_at"].string());
  CHECK(post("lease/no-such-lease/extend", "{}")["success"].text() == "false");
}

}  // namespace
}  // namespace ackbridge::queue
