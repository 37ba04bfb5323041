// Handlers that show the tests what the SDK does.
#include <ackbridge/ackbridge.hpp>
#include <atomic>
#include <limits>
#include <map>
#include <set>

namespace {

using namespace std::chrono_literals;

struct Tree {
  std::string name;
  std::vector<Tree> children;
};

enum class Status { off = -1, ok = 200, not_found = 404 };
enum Side { left, right };

struct Everything {
  static constexpr ab::Rename renames[] = {{"is_default", "default"}};
  std::optional<bool> is_default;
  std::optional<std::int8_t> tiny;
  std::optional<std::int64_t> whole;
  std::optional<std::uint64_t> huge;
  std::optional<float> rough;
  std::optional<double> exact;
  std::optional<std::string> text;
  std::optional<std::string_view> view;
  std::optional<std::vector<std::optional<int>>> list;
  std::optional<std::vector<bool>> flags;
  std::optional<std::array<int, 2>> pair;
  std::optional<std::set<std::string>> set;
  std::optional<std::map<std::string, std::string>> map;
  std::optional<std::map<int, bool>> numbered;
  std::optional<Tree> tree;
  std::optional<Status> status;
  std::optional<std::map<Side, Status>> sides;
};

template <class T>
ab::Outcome echo(const T& body, ab::Out<ab::Slot<"out", T>> out) {
  out.publish(body);
  return ab::ack();
}
AB_HANDLER_NAMED("echo", echo<Everything>);
AB_HANDLER_NAMED("echo_json", echo<ab::Json>);

struct Meta {
  static constexpr ab::Rename renames[] = {{"request_id", "X-Request-Id"}};
  std::optional<bool> flag;
  std::optional<std::int8_t> tiny;
  std::optional<std::uint64_t> huge;
  std::optional<float> rough;
  std::optional<double> exact;
  std::optional<std::string> request_id;
  std::optional<ab::Bytes> blob;
  std::optional<Status> status;
};

struct Tagged {
  using Headers = Meta;
};

ab::Outcome echo_headers(const ab::Bytes& body, const ab::Headers<Meta>& meta, const ab::Context& context,
                         ab::Out<ab::Slot<"out", Tagged>> out) {
  out.publish(Tagged{}, meta,
              {.headers = body.data == "all" ? context.headers() : std::vector<ab::Header>()});
  return ab::ack();
}
AB_HANDLER(echo_headers);

struct Task {
  std::uint32_t task_id;
};

ab::Outcome manual_headers(const ab::Bytes& /*body*/, const ab::Context& context) {
  const auto task = ab::Headers<Task>::from_context(context);
  return ab::dead_letter("task " + std::to_string(task.task_id));
}
AB_HANDLER(manual_headers);

using Mixed = ab::Slot<"mixed", int, std::string, double, ab::Bytes, Status>;
using Other = ab::Slot<"other", int>;

// Does what the body names.
ab::Outcome act(const ab::Bytes& body, ab::Out<Mixed> mixed, const ab::Context& context,
                ab::Out<Other> other) {
  const std::string& what = body.data;
  if (what == "throw") throw std::runtime_error("no luck");
  if (what == "throw 42") throw 42;
  if (what == "failure") return ab::failure("returned");
  if (what == "stop") throw ab::Stop(ab::drop());
  if (what == "retry") return ab::retry("later");
  if (what == "retry after") return ab::retry_after(1.5s);
  if (what == "context") {
    context.warn("attempt ", context.attempt(), ' ', true);
    return ab::dead_letter(std::string(context.id()) + "/" + std::string(context.key()) + "/" +
                           std::string(context.header("NAME").value_or("none")));
  }
  if (what == "interleave") {
    auto first = mixed.transaction();
    auto second = mixed.transaction();
    auto third = other.transaction();
    auto aborted = mixed.transaction();
    first.publish(1);
    second.publish(std::string("two"), {.id = "i", .partition = "p", .headers = {{"a", "b"}, {"c", "d"}}});
    aborted.publish(0);
    third.publish(3);
    mixed.publish(4);
    first.publish(ab::Bytes{"five"});
    std::move(second).commit();
    std::move(aborted).abort();
    auto moved = std::move(first);
    std::move(moved).commit();
    std::move(third).commit();
  }
  if (what == "forget") {
    auto txn = mixed.transaction();
    txn.publish(1);
    mixed.publish(2);
  }
  if (what == "scoped commit" || what == "scoped abort") {
    const ab::Sent sent = mixed.transaction([&](auto& txn) {
      txn.publish(1);
      txn.publish(2);
      return what == "scoped commit" ? ab::Settle::commit : ab::Settle::abort;
    });
    if (!sent) return sent.aborted ? ab::drop() : ab::retry(sent.error);
  }
  if (what == "commit twice") {
    std::vector<ab::Transaction<Mixed>> hidden;  // From Clang, which would refuse it.
    hidden.push_back(mixed.transaction());
    hidden[0].publish(1);
    std::move(hidden[0]).commit();
    std::move(hidden[0]).commit();
  }
  if (what == "nameless") mixed.publish(Status{7});
  if (what == "not utf-8") mixed.publish(std::string("\xff"));
  if (what == "nan committed" || what == "nan aborted") {
    auto txn = mixed.transaction();
    txn.publish(1);
    txn.publish(std::numeric_limits<double>::quiet_NaN());
    if (what == "nan committed") {
      std::move(txn).commit();
    } else {
      std::move(txn).abort();
    }
  }
  return ab::ack();
}
AB_HANDLER(act);

std::atomic<int> live_counters = 0;

class Counter {
 public:
  struct Options {
    static constexpr std::string_view required[] = {"label"};
    std::string_view label;
    int step = 10;
  };

  static void check(const Options& options) {
    if (options.step == 0) throw ab::BadOption("step", "`step` cannot be 0");
  }

  explicit Counter(const Options& options) : options_(options) {
    if (options.label == "broken") throw std::runtime_error("no database");
    ++live_counters;
  }
  Counter(const Counter&) = delete;
  ~Counter() { --live_counters; }

  ab::Outcome operator()(const ab::Bytes& /*body*/) {
    total_ += options_.step;
    return ab::dead_letter(std::string(options_.label) + " " + std::to_string(total_) + " of " +
                           std::to_string(live_counters));
  }

 private:
  Options options_;
  int total_ = 0;
};
AB_HANDLER_NAMED("counter", Counter);

// Publishes each number with the size of its batch.
struct Sizes {
  static constexpr std::size_t batch_max = 50;

  ab::Outcome operator()(ab::Batch<int, Task>& batch, ab::BatchOut<Other> other) const {
    for (auto& item : batch) {
      other.of(item).publish(item.body * 100 + static_cast<int>(batch.size()));
      if (item.body == 0) item.outcome = ab::drop();
      if (item.body < 0) throw std::runtime_error("negative in task " + std::to_string(item.headers.task_id));
    }
    return ab::ack();
  }
};
AB_HANDLER_NAMED("sizes", Sizes);

}  // namespace
