// The plainest way to move a stream with acks: no fence, no checks, no order.
#include <hiredis/hiredis.h>

#include <ctime>
#include <stdexcept>

#include "bench/drain.h"

namespace ackbridge::bench {
namespace {

using Reply = std::unique_ptr<redisReply, void (*)(void*)>;

class Connection {
 public:
  explicit Connection(uint16_t port) : context_(redisConnect("127.0.0.1", port), redisFree) {}

  void add(std::string_view word) {
    words_.push_back(word.data());
    sizes_.push_back(word.size());
  }

  void add(const redisReply* word) { add({word->str, word->len}); }

  void end_command() {
    redisAppendCommandArgv(context_.get(), static_cast<int>(words_.size()), words_.data(), sizes_.data());
    words_.clear();
    sizes_.clear();
  }

  void command(std::initializer_list<std::string_view> words) {
    for (const auto word : words) add(word);
    end_command();
  }

  // Null if the connection has failed.
  Reply reply() {
    void* raw = nullptr;
    redisGetReply(context_.get(), &raw);
    return {static_cast<redisReply*>(raw), freeReplyObject};
  }

 private:
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  std::vector<const char*> words_;
  std::vector<size_t> sizes_;
};

void move_all(uint16_t port, std::string_view consumer) {
  Connection redis(port);
  for (;;) {
    redis.command({"XREADGROUP", "GROUP", "r", consumer, "COUNT", "250", "STREAMS", "in", ">"});
    const auto read = redis.reply();
    if (!read || read->type != REDIS_REPLY_ARRAY) return;
    const std::span entries(read->element[0]->element[1]->element, read->element[0]->element[1]->elements);

    redis.command({"MULTI"});
    for (const auto* entry : entries) {
      for (const auto* word : {"XADD", "out", "*"}) redis.add(word);
      for (const auto* word : std::span(entry->element[1]->element, entry->element[1]->elements))
        redis.add(word);
      redis.end_command();
    }
    for (const auto* word : {"XACK", "in", "r"}) redis.add(word);
    for (const auto* entry : entries) redis.add(entry->element[0]);
    redis.end_command();
    redis.command({"EXEC"});
    for (size_t i = 0; i < entries.size() + 3; ++i) redis.reply();
  }
}

const Cases bare_loop_cases{
    {std::string(baseline_case), "hiredis alone: XREADGROUP 250, then MULTI, XADDs, XACK, EXEC", bare_loop}};

}  // namespace

Measurement bare_loop(Stage& stage) {
  const auto site = test::stream_site(stage.redis);
  load(*site, "in", stage.workload);
  stage.redis->call({"XGROUP", "CREATE", "in", "r", "0"});

  const Meter meter(stage);
  const auto cpu_before = std::clock();
  {
    // With two, Redis works for one while the other parses.
    const std::jthread first(move_all, stage.redis->port(), "first");
    const std::jthread second(move_all, stage.redis->port(), "second");
  }
  const auto cpu = std::clock() - cpu_before;
  auto measured = meter.stop(stage.workload.count);
  measured.subject_cpu = static_cast<double>(cpu) / CLOCKS_PER_SEC;

  if (!site->drained("in", "r")) throw std::runtime_error("the source still has unacknowledged messages");
  verify(*site, "out", stage.workload.count, stage.workload.size);
  return measured;
}

}  // namespace ackbridge::bench
