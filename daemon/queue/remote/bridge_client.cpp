#include "queue/remote/bridge_client.h"

#include "core/json_text.h"
#include "core/random.h"
#include "http/url.h"
#include "queue/payload/payload.h"
#include "queue/remote/bridge_wire.h"
#include "queue/remote/encoder.h"

namespace ackbridge::queue::remote {
namespace {

// The calls of one consumer name.
class Caller {
 public:
  Caller(std::shared_ptr<Link> link, std::string_view side) : link_(std::move(link)), side_(side) {}

  void take_name(std::string_view name) { name_ = http::percent_encode(name); }

  Result<std::string> send(std::string_view call, std::string arguments, Millis wait = {}) {
    const std::string target = fmt::format("{}/{}/{}.{}", bridge_prefix, name_, side_, call);
    VALUE_OR_RETURN(response, link_->ask({"POST",
                                          target,
                                          std::move(arguments),
                                          {{"Content-Type", std::string(bridge_content_type)}},
                                          wait}));
    if (response.status == 200) return std::move(response.body);
    if (response.status != bridge_error_status) {
      return link_->failure(Fault::outage, fmt::format("{} answers {}: {}", link_->url(), response.status,
                                                       printable(response.body)));
    }
    VALUE_OR_RETURN(error, unpack<Error>(response.body));
    const bool is_ours =
        error.fault == Fault::fenced || (error.fault == Fault::rejected && side_ == "console");
    return link_->failure(is_ours ? error.fault : Fault::outage, printable(error.message, 1000));
  }

  template <class T = void, class... Arguments>
  Result<T> call(std::string_view name, const Arguments&... arguments) {
    VALUE_OR_RETURN(body, send(name, pack(arguments...)));
    if constexpr (std::is_void_v<T>) {
      std::ignore = body;
      return {};
    } else {
      return unpack<T>(body);
    }
  }

 private:
  std::shared_ptr<Link> link_;
  std::string_view side_;
  std::string name_ = "-";
};

std::vector<Record> records_of(const Outbox* outputs) {
  std::vector<Record> records;
  for (size_t index = 0; outputs != nullptr && index < outputs->size(); ++index) {
    Record& record = records.emplace_back((*outputs)[index]);
    record.bytes = payload_of(record);
  }
  return records;
}

struct NumberedLine : Line {
  const Input* first_input = nullptr;
  uint64_t first_number = 0;
};

class BridgeSource final : public Source {
 public:
  BridgeSource(std::shared_ptr<Link> link, Subscription subscription, Destinations local)
      : caller_(std::move(link), "source"),
        subscription_(std::move(subscription)),
        local_(std::move(local)) {}

  Result<Tenure> open(std::string_view name, std::string_view destination) override {
    caller_.take_name(name);
    return caller_.call<Tenure>("open", subscription_, local_, destination);
  }
  Result<bool> lead() override { return true; }
  Status revoke(std::string_view name) override { return caller_.call("revoke", name); }
  Status adopt(std::string_view name) override { return caller_.call("adopt", name); }
  Status close() override { return caller_.call("close"); }
  Status renew() override { return caller_.call("renew"); }
  Result<std::vector<Holder>> holders() override { return caller_.call<std::vector<Holder>>("holders"); }
  Result<Backlog> survey() override { return caller_.call<Backlog>("survey"); }
  Status forget(std::string_view name) override { return caller_.call("forget", name); }
  Result<bool> all_acknowledged(std::span<const Position> positions) override {
    return caller_.call<bool>("all_acknowledged", positions);
  }
  Result<std::map<std::string, uint64_t>> progress() override {
    VALUE_OR_RETURN(pairs, caller_.call<WireProgress>("progress"));
    return std::map(pairs.begin(), pairs.end());
  }

  Result<std::unique_ptr<Batch>> read(size_t count_max, size_t bytes_max, Millis wait) override {
    VALUE_OR_RETURN(body, caller_.send("read", pack(count_max, bytes_max, wait), wait));
    const auto storage = std::make_shared<const std::string>(std::move(body));
    VALUE_OR_RETURN(delivered, unpack<std::vector<WireInput>>(*storage));

    auto batch = std::make_unique<Batch>();
    batch->storage = storage;
    batch->bytes = storage->size() + delivered.size() * sizeof(Input);
    batch->inputs.reserve(delivered.size());
    NumberedLine* line = nullptr;
    for (const WireInput& wire : delivered) {
      Input& input = batch->inputs.emplace_back();
      if (line == nullptr || !wire.partition.empty()) {
        line = &(batch->arena.make<NumberedLine>(1).front() = {{}, &input, delivered_});
      }
      ++delivered_;
      input = {
          .message = message_of(wire.payload, subscription_.needs_body, batch->arena),
          .id = wire.id,
          .key = wire.partition.empty() ? line->first_input->key : wire.partition,
          .position = wire.position,
          .failures = wire.failures,
          .line = line,
      };
    }
    return batch;
  }

  Status settle(const Settlement& settlement) override {
    std::vector<WireVerdict> verdicts;
    verdicts.reserve(settlement.verdicts.size());
    for (const Verdict& verdict : settlement.verdicts) {
      const auto& line = static_cast<const NumberedLine&>(*verdict.input->line);
      verdicts.push_back({line.first_number + static_cast<uint64_t>(verdict.input - line.first_input),
                          verdict.kind, verdict.failures, verdict.delay, verdict.reason});
    }
    return caller_.call("settle", verdicts, records_of(settlement.outputs), settlement.receipt);
  }

 private:
  Caller caller_;
  const Subscription subscription_;
  const Destinations local_;
  uint64_t delivered_ = 0;
};

class BridgeSink final : public Sink {
 public:
  BridgeSink(std::shared_ptr<Link> link, Destinations destinations)
      : caller_(std::move(link), "sink"), destinations_(std::move(destinations)) {}

  Status open(std::string_view name, const Tenure& tenure) override {
    caller_.take_name(name);
    return caller_.call("open", destinations_, tenure);
  }
  Status commit(const Outbox& outputs, const Receipt& receipt) override {
    return caller_.call("commit", records_of(&outputs), receipt);
  }
  Status revoke(std::string_view name) override { return caller_.call("revoke", name); }
  Result<std::vector<Signer>> signers() override { return caller_.call<std::vector<Signer>>("signers"); }
  Result<std::vector<Receipt>> receipts(std::string_view name, uint64_t after, size_t count_max) override {
    return caller_.call<std::vector<Receipt>>("receipts", name, after, count_max);
  }
  Status discard(std::string_view name, uint64_t through) override {
    return caller_.call("discard", name, through);
  }
  Status purge(std::string_view epoch) override { return caller_.call("purge", epoch); }

 private:
  Caller caller_;
  const Destinations destinations_;
};

class BridgeConsole final : public Console {
 public:
  explicit BridgeConsole(std::shared_ptr<Link> link) : caller_(std::move(link), "console") {
    caller_.take_name(random_token());
  }
  ~BridgeConsole() override {
    if (is_open_) std::ignore = caller_.call("close");
  }

  Status open(const Subscription& subscription) {
    return caller_.call("open", subscription).transform([&] { is_open_ = true; });
  }
  Result<Backlog> backlog() override { return caller_.call<Backlog>("backlog"); }
  Status set_paused(bool paused) override { return caller_.call("set_paused", paused); }
  Status rewind(const Rewind& from) override {
    if (const auto* id = std::get_if<std::string>(&from)) return caller_.call("rewind_to_id", *id);
    const auto* time = std::get_if<WallTime>(&from);
    return caller_.call("rewind_to_time", time != nullptr ? std::optional(*time) : std::nullopt);
  }
  Result<std::vector<DeadLetter>> dead_letters(std::string_view after, size_t count_max) override {
    return caller_.call<std::vector<DeadLetter>>("dead_letters", after, count_max);
  }
  Result<size_t> replay(std::span<const std::string> ids) override {
    return caller_.call<size_t>("replay", ids);
  }
  Result<size_t> purge(std::span<const std::string> ids) override {
    return caller_.call<size_t>("purge", ids);
  }
  Result<std::vector<Sample>> follow(size_t count_max) override {
    return caller_.call<std::vector<Sample>>("follow", count_max);
  }

 private:
  Caller caller_;
  bool is_open_ = false;
};

}  // namespace

Result<std::unique_ptr<Console>> make_bridge_console(std::shared_ptr<Link> link,
                                                     const Subscription& subscription) {
  auto console = std::make_unique<BridgeConsole>(std::move(link));
  RETURN_IF_FAILED(console->open(subscription));
  return console;
}

std::unique_ptr<Source> make_bridge_source(std::shared_ptr<Link> link, Subscription subscription,
                                           Destinations local) {
  return std::make_unique<BridgeSource>(std::move(link), std::move(subscription), std::move(local));
}

std::unique_ptr<Sink> make_bridge_sink(std::shared_ptr<Link> link, Destinations destinations) {
  return std::make_unique<BridgeSink>(std::move(link), std::move(destinations));
}

}  // namespace ackbridge::queue::remote
