#include "fixture.h"

namespace ackbridge::queue {
namespace {

// In the queue `shop.mail`, the group `g` has finished a1, holds a2, and has dead-lettered b1.
struct InUse : Served {
  InUse() {
    push("shop.mail", {"a1", "a2", "a3"}, "a");
    push("shop.mail", {"b1", "b2"}, "b");
    ack(take("a"));
    held = take("a");
    dead = take("b");
    post("ack", fill(R"({$1,"status":"dlq","error":"no such user"})", {address_of(*dead)}));
  }

  Json take(const std::string& partition) {
    return pop("shop.mail/partition/" + partition, "batch=1")["messages"][0];
  }
  std::string dead_path() { return "messages/" + (*dead)["partitionId"].string() + "/b1"; }

  std::optional<Json> held;
  std::optional<Json> dead;
};

TEST_CASE_FIXTURE(Served, "configure merges, null resets one option, and replace resets the rest") {
  const Json first = post("configure", R"({"queue":"mail","namespace":"shop","task":"send",
      "options":{"leaseTime":30,"retryLimit":"5","minPopWaitTime":99999,"deadLetterQueue":false,"unknown":1}})");
  CHECK(first.keys() == "configured queueId partitionId queue namespace task storage options");
  CHECK(first["options"].size() == 19);
  const auto summary = [](const Json& reply) {
    const Json options = reply["options"];
    return fill("$1 $2 $3 $4 $5",
                {reply["namespace"].text(), options["leaseTime"].text(), options["retryLimit"].text(),
                 options["minPopWaitTime"].text(), options["deadLetterQueue"].text()});
  };
  CHECK(summary(first) == R"("shop" 30 5 60000 false)");
  CHECK(summary(post("configure", R"({"queue":"mail","retryLimit":null,"minPopWaitTime":1})")) ==
        R"("shop" 30 3 1 false)");
  CHECK(summary(post("configure", R"({"queue":"mail","mode":"replace","options":{"retryLimit":0}})")) ==
        R"("" 300 0 0 true)");
  CHECK(get("resources/queues/mail")["id"].text() == first["queueId"].text());

  push("mail", {"m"});
  CHECK(ack(pop("mail")["messages"][0], "failed")["dlq"].text() == "true");
}

TEST_CASE_FIXTURE(Served, "configure names what it refuses, and then changes nothing") {
  for (const auto& [fields, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("options":{"encryptionEnabled":true})", "`encryptionEnabled` is not supported"},
           {R"("options":{"retentionSinkHold":"s3"})", "`retentionSinkHold` is not supported"},
           {R"("options":{"leaseTime":0})", "`leaseTime` must be a whole number from 1"},
           {R"("options":{"leaseTime":"30s"})", "`leaseTime` must be"},
           {R"("retryLimit":1.5)", "`retryLimit` must be"},
           {R"("ttl":3000000000)", "`ttl` must be"},
           {R"("retentionEnabled":1)", "true or false"},
           {R"("options":[])", "expected an object"},
           {R"("namespace":"a\u0000")", "control character"},
           {R"("mode":"patch")", "`merge` or `replace`"}}) {
    const Json reply = post("configure", fill(R"({"queue":"q",$1})", {fields}));
    CAPTURE(reply.text());
    CHECK(reply.status() == 400);
    CHECK(reply["error"].string().contains(cause));
  }
  CHECK(post("configure", R"({"queue":5})")["error"].string() == "queue is required");
  CHECK(get("resources/queues")["queues"].size() == 0);
  CHECK(post("configure", R"({"queue":"","encryptionEnabled":false,"retentionSinkHold":""})").status() ==
        200);
}

TEST_CASE_FIXTURE(InUse, "queues report their messages as the slowest group sees them") {
  const Json listed = get("resources/queues")["queues"][0];
  CHECK(listed.keys() == "id name namespace task createdAt partitions retainedBytes segments messages");
  CHECK(listed["task"].string() == "mail");
  CHECK(listed["retainedBytes"].text() == "20");
  CHECK(listed["segments"].compact() == R"({"segments":2,"messages":5})");
  CHECK(listed["messages"].compact() == R"({"total":5,"pending":2,"processing":1})");

  const Json shown = get("resources/queues/shop.mail");
  CHECK(shown.keys() == "id name namespace task createdAt partitions totals retainedBytes segments options");
  CHECK(shown["totals"].compact() ==
        R"({"total":5,"pending":2,"processing":1,"completed":2,"failed":null,"deadLetter":1})");
  const Json partition = shown["partitions"][1];
  CHECK(partition.keys() == "id name createdAt stats oldestMessage newestMessage");
  CHECK(partition["id"].text() == (*dead)["partitionId"].text());
  CHECK(partition["stats"].compact() ==
        R"({"total":2,"pending":1,"processing":0,"completed":1,"failed":null,"deadLetter":1})");
  CHECK(partition["oldestMessage"].string() == (*dead)["createdAt"].string().substr(0, 23) + "Z");

  CHECK(
      get("resources/queues/shop.mail/depth?group=g").compact() ==
      R"({"queue":"shop.mail","group":"g","pending":3,"partitionsPending":2,"conflation":false,"effectivePending":3,)"
      R"("partitions":[{"partition":"a","pending":2},{"partition":"b","pending":1}]})");
  get("pop/queue/shop.mail?batch=1");
  CHECK(get("resources/queues/shop.mail/depth")["pending"].text() == "5");
  CHECK(get("resources/queues/none")["error"].string() == "Queue not found");
  CHECK(get("resources/queues/none/depth").status() == 404);
  CHECK(get("resources/queues/shop.mail%00x").status() == 400);
}

TEST_CASE_FIXTURE(InUse, "the status routes add up every queue") {
  push("other", {"m"});
  const Json overview = get("status");
  CHECK(overview.keys() == "timeRange throughput queues messages leases deadLetterQueue");
  CHECK(overview["messages"].compact() ==
        R"({"total":6,"pending":3,"processing":1,"completed":2,"failed":null,"deadLetter":1})");
  CHECK(overview["leases"]["active"].text() == "1");
  CHECK(get("status/queues?limit=1&offset=1")["queues"].each("name") == R"("shop.mail")");
  CHECK(get("status/queues?namespace=shop")["queues"][0]["messages"].compact() ==
        R"({"total":5,"pending":2,"processing":1,"completed":2,"deadLetter":1})");
  const Json metrics = get("/metrics");
  CHECK(metrics.keys() == "uptime requests messages database memory cpu");
  CHECK(metrics["messages"]["total"].text() == "9");
  CHECK(get("/metrics/prometheus").response().body.contains("\nqueen_push_messages_total 6\n"));

  remove("resources/queues/shop.mail");
  CHECK(get("status")["messages"]["total"].text() == "1");
  CHECK(get("consumer-groups").size() == 0);
  CHECK(get("dlq")["total"].text() == "0");
  CHECK(get("messages")["total"].text() == "1");
  CHECK(get(dead_path()).status() == 404);
  CHECK(remove(dead_path()).status() == 404);
  CHECK(post(dead_path() + "/retry", "").status() == 404);
}

TEST_CASE_FIXTURE(InUse, "groups report their lag and leases") {
  get("pop/queue/shop.mail?consumerGroup=late");
  push("shop.mail", {"c1"}, "c");
  const Json groups = get("consumer-groups");
  CHECK(groups[0].keys() ==
        "name topics queueName members partitionCursors partitionsWithLag totalLag maxTimeLag state "
        "storage subscriptionMode subscriptionTimestamp subscriptionCreatedAt conflation");
  CHECK(groups.each("name") == R"("g" "late")");
  CHECK(groups.each("members") == "2 3");
  CHECK(groups.each("totalLag") == "3 1");
  CHECK(groups.each("state") == R"("Stable" "Dead")");
  CHECK(groups[1]["subscriptionMode"].string() == "new");

  const Json partitions = get("consumer-groups/g")["shop.mail"]["partitions"];
  CHECK(partitions[0].keys() ==
        "partition workerId lastConsumedAt totalConsumed offsetLag timeLagSeconds leaseActive");
  CHECK(partitions.each("workerId") == (*held)["leaseId"].text() + " null");
  CHECK(partitions.each("offsetLag") == "2 1");
  CHECK(partitions.each("leaseActive") == "true false");
  CHECK(get("consumer-groups/none").compact() == "{}");
}

TEST_CASE_FIXTURE(InUse, "a seek moves cursors and ends leases") {
  const std::string path = "consumer-groups/g/queues/shop.mail/";
  CHECK(
      post(path + "seek", R"({"toEnd":true,"timestamp":"2001-01-01"})").text() ==
      R"({"success":true,"consumerGroup":"g","queueName":"shop.mail","seekToEnd":true,"targetTimestamp":null,"partitionsUpdated":2})");
  CHECK(ack(*held)["success"].text() == "false");
  CHECK(pop("shop.mail").status() == 204);
  CHECK(post(path + "partitions/b/seek", R"({"timestamp":"2001-01-01T00:00:00Z"})").text() ==
        R"({"success":true,"consumerGroup":"g","queueName":"shop.mail","seekToEnd":false,)"
        R"("targetTimestamp":"2001-01-01T00:00:00Z","partitionName":"b","updated":true})");
  CHECK(pop("shop.mail", "partitions=2")["messages"].each("data") == R"("b1" "b2")");

  CHECK(post(path + "partitions/b/seek", R"({"timeStamp":"2001-01-01"})").status() == 400);
  CHECK(post(path + "partitions/b/seek", "")["seekToEnd"].text() == "true");
  CHECK(post(path + "seek", "{}")["error"].string() == "Must specify toEnd=true or a timestamp");
  CHECK(post(path + "seek", R"({"timestamp":"yesterday"})").status() == 400);
  CHECK(post(path + "partitions/none/seek", "")["error"].string() == "Partition not found");
  CHECK(post("consumer-groups/g/queues/none/seek", R"({"toEnd":true})").status() == 404);
}

TEST_CASE_FIXTURE(Served, "a deleted group starts afresh, or from its kept subscription") {
  push("q", {"m"});
  const std::string pop_new = "pop/queue/q?consumerGroup=g&autoAck=true";
  CHECK(get(pop_new).status() == 204);
  CHECK(post("consumer-groups/g/subscription", R"({"subscriptionTimestamp":"2001-01-01T00:00:00Z"})")
            .compact() ==
        R"({"success":true,"consumerGroup":"g","newTimestamp":"2001-01-01T00:00:00Z","rowsUpdated":1})");
  CHECK(get(pop_new).status() == 204);
  CHECK(
      remove("consumer-groups/g/queues/q?deleteMetadata=false").compact() ==
      R"({"success":true,"consumerGroup":"g","queueName":"q","deletedPartitions":1,"metadataDeleted":false})");
  CHECK(get(pop_new).status() == 200);
  CHECK(remove("consumer-groups/g").compact() ==
        R"({"success":true,"consumerGroup":"g","deletedPartitions":1,"metadataDeleted":true})");
  CHECK(get("consumer-groups").size() == 0);
  CHECK(get(pop_new).status() == 204);
  CHECK(remove("consumer-groups/none")["deletedPartitions"].text() == "0");
  CHECK(post("consumer-groups/g/subscription", "{}")["error"].string() ==
        "subscriptionTimestamp is required");
}

TEST_CASE_FIXTURE(InUse, "messages are listed newest first, by any filter") {
  const Json all = get("messages");
  CHECK(all["mode"].compact() == R"({"hasQueueMode":false,"busGroupsCount":1,"type":"bus"})");
  CHECK(all["messages"].each("transactionId") == R"("b2" "b1" "a3" "a2" "a1")");
  CHECK(all["messages"].each("status") == R"("pending" "dead_letter" "processing" "processing" "completed")");
  CHECK(all["messages"][3]["id"].text() == (*held)["id"].text());
  CHECK(all["messages"][4]["busStatus"].compact() == R"({"consumedBy":1,"totalGroups":1})");
  CHECK(all["messages"][0].keys() ==
        "id transactionId partitionId queue partition queuePath namespace task status queueStatus "
        "busStatus data payload traceId producerSub isEncrypted payloadAvailable queuePriority createdAt "
        "leaseExpiresAt");
  for (const auto& [filter, expected] : std::vector<std::pair<std::string, std::string>>{
           {"limit=2&offset=1", R"("b1" "a3")"},
           {"queue=shop.mail&partition=b&ns=shop&task=mail", R"("b2" "b1")"},
           {"status=pending", R"("b2")"},
           {"status=processing", R"("a3" "a2")"},
           {"status=completed&limit=1", R"("a1")"},
           {"status=dead_letter", R"("b1")"},
           {"from=" + (*dead)["createdAt"].string(), R"("b2" "b1")"},
           {"partition=b&to=" + (*dead)["createdAt"].string().substr(0, 16), R"("b2" "b1")"},
           {"from=2001-01-01&to=2002-01-01", ""},
           {"namespace=other", ""}}) {
    CAPTURE(filter);
    CHECK(get("messages?" + filter)["messages"].each("data") == expected);
  }
  for (const std::string filter : {"status=lost", "from=soon", "limit=-1", "limit=10001", "queue=%ff"}) {
    CAPTURE(filter);
    CHECK(get("messages?" + filter).status() == 400);
  }
}

TEST_CASE_FIXTURE(Served, "listed messages and dead letters keep their payloads byte for byte") {
  const std::string payload = R"({"z":"\u0000\ud800", "a":3889108265204450030123,"f":1.10})";
  post("push", fill(R"({"items":[{"queue":"q","payload":$1}]})", {payload}));
  const Json message = pop("q")["messages"][0];
  ack(message, "dlq");
  CHECK(get("messages")["messages"][0]["data"].text() == payload);
  CHECK(get("messages/" + message["partitionId"].string() + "/" + message["id"].string())["payload"].text() ==
        payload);
  CHECK(get("dlq")["messages"][0]["data"].text() == payload);
}

TEST_CASE_FIXTURE(InUse, "a dead letter is shown with its error, and can be retried once") {
  const Json shown = get(dead_path());
  CHECK(shown["status"].string() == "dead_letter");
  CHECK(shown["errorMessage"].string() == "no such user");
  CHECK(shown["queueConfig"]["leaseTime"].text() == "60");
  CHECK(shown["consumerGroups"].each("name") == R"("g")");
  CHECK(get("messages/no-such-partition/b1")["error"].string() == "Message not found");

  const Json listed = get("dlq?queue=shop.mail&consumerGroup=g");
  CHECK(listed["pagination"].compact() == R"({"limit":100,"offset":0})");
  const Json letter = listed["messages"][0];
  CHECK(letter.keys() ==
        "id transactionId partitionId queue partition consumerGroup errorMessage retryCount data producerSub "
        "createdAt failedAt");
  CHECK(get("dlq?consumerGroup=other")["total"].text() == "0");
  CHECK(get("dlq?offset=1")["total"].text() == "0");

  const Json retried = post(dead_path() + "/retry", "");
  CHECK(retried.keys() ==
        "success queue partition replayedAs dlqRowRemoved result consumerGroup dlqId originalTransactionId");
  CHECK(retried["replayedAs"]["transaction_id"].string() == "dlq:" + letter["id"].string());
  CHECK(post(dead_path() + "/retry", "").status() == 404);
  CHECK(pop("shop.mail/partition/b")["messages"].each("data") == R"("b2" "b1")");
}

TEST_CASE_FIXTURE(Served, "dead letters are replayed elsewhere, deleted and purged") {
  push("q", {"1", "2", "3", "4"});
  for (int count = 0; count < 4; ++count) ack(pop("q", "batch=1")["messages"][0], "dlq");
  const Json letters = get("dlq")["messages"];
  CHECK(letters.each("data") == R"("4" "3" "2" "1")");

  const std::string replay = "dlq/" + letters[0]["id"].string() + "/replay";
  CHECK(post(replay, R"({"queue":"repair","partition":"x"})")["result"].string() == "moved");
  CHECK(pop("repair/partition/x")["messages"].each("data") == R"("4")");
  CHECK(post(replay, "").status() == 404);
  CHECK(post("dlq/no-uuid/replay", "").status() == 404);

  const std::string path = "messages/" + letters[1]["partitionId"].string() + "/3";
  CHECK(remove(path).keys() == "success partitionId transactionId message");
  CHECK(remove(path).text() == R"({"success":false,"error":"Message not found"})");
  CHECK(remove("dlq")["error"].string() == "queue is required");
  CHECK(remove("dlq?queue=q&consumerGroup=other")["deleted"].text() == "0");
  CHECK(remove("dlq?queue=q").compact() ==
        R"({"success":true,"deleted":2,"queue":"q","consumerGroup":null})");
}

}  // namespace
}  // namespace ackbridge::queue
