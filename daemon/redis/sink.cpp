#include "redis/sink.h"

#include <map>
#include <optional>

#include "redis/keys.h"
#include "redis/lua.h"
#include "redis/transaction.h"

namespace ackbridge::redis {
namespace {

constexpr std::string_view permit_prefix = "permit:";
constexpr size_t number_digits = 20;

// An epoch's receipts are one sorted set, in which a member starts with this, so that it sorts by name
// and number.
std::string receipt_head(std::string_view name, uint64_t number) {
  return fmt::format("{}{}{:0{}}:", name, '\0', number, number_digits);
}

class StreamSink final : public Sink {
 public:
  StreamSink(const std::shared_ptr<Server>& server, const Destinations& destinations)
      : destinations_(destinations),
        prefix_(receipt_prefix(leading_stream(destinations), server->is_cluster())),
        committing_(server, leading_stream(destinations), Link::Kind::roaming),
        keeping_(server, leading_stream(destinations), Link::Kind::roaming) {}

  Status open(std::string_view name, const Tenure& tenure) override {
    name_ = name;
    permits_ = permits_key(tenure.epoch);
    receipts_ = receipts_key(tenure.epoch);
    transaction_.emplace(destinations_, permits_);
    const Script script{lua::sink_open, Command(permits_, receipts_),
                        Command(permit(name), tenure.incarnation)};
    RETURN_IF_FAILED(keeping_.call(script.command()));
    return keeping_.confirm();
  }

  Status commit(const Outbox& outputs, const Receipt& receipt) override {
    transaction_->add(outputs);
    RETURN_IF_FAILED(transaction_->commit(
        committing_, Script{lua::sink_commit, Command(permits_, receipts_),
                            Command(permit(name_), receipt_head(name_, receipt.number) + receipt.bytes)}));
    return committing_.confirm();
  }

  Status revoke(std::string_view name) override {
    RETURN_IF_FAILED(keeping_.call(Command("HDEL", permits_, permit(name))));
    return confirm_all();
  }

  Result<std::vector<Signer>> signers() override {
    Arena arena;
    VALUE_OR_RETURN(reply,
                    keeping_.call(Script{lua::signers, Command(permits_, receipts_)}.command(), arena));
    std::map<std::string_view, Signer> by_name;
    for (size_t at = 0; at < reply[0].elements().size(); at += 2) {
      const std::string_view field = reply[0][at].text();
      if (field.starts_with(permit_prefix)) by_name[field.substr(permit_prefix.size())].permitted = true;
    }
    for (const Reply head : reply[1].elements()) {
      const size_t name_end = head.text().find('\0');
      by_name[head.text().substr(0, name_end)].last_receipt = to_number(head.text().substr(name_end + 1));
    }
    std::vector<Signer> signers;
    for (auto& [name, signer] : by_name) signers.emplace_back(std::move(signer)).name = name;
    return signers;
  }

  Result<std::vector<Receipt>> receipts(std::string_view name, uint64_t after, size_t count_max) override {
    Arena arena;
    VALUE_OR_RETURN(reply,
                    keeping_.call(Command("ZRANGEBYLEX", receipts_, past(name, after), past(name, UINT64_MAX),
                                          "LIMIT", 0, std::min<size_t>(count_max, INT32_MAX)),
                                  arena));
    std::vector<Receipt> receipts;
    for (const Reply member : reply.elements()) {
      const std::string_view rest = member.text().substr(name.size() + 1);
      receipts.push_back({to_number(rest), std::string(rest.substr(number_digits + 1))});
    }
    // The caller will acknowledge their inputs, and their writer may have died before a replica had them.
    if (!receipts.empty()) RETURN_IF_FAILED(confirm_all());
    return receipts;
  }

  Status discard(std::string_view name, uint64_t through) override {
    return keeping_.call(
        Command("ZREMRANGEBYLEX", receipts_, "[" + receipt_head(name, 0), past(name, through)));
  }

  Status purge(std::string_view epoch) override {
    return keeping_.call(Command("DEL", permits_key(epoch), receipts_key(epoch)));
  }

 private:
  // WAIT covers only its own connection's writes, but a replica that has one has all that came before.
  Status confirm_all() {
    VALUE_OR_RETURN(required, keeping_.replicas_required());
    if (required == 0) return {};
    RETURN_IF_FAILED(keeping_.call(Command("HINCRBY", permits_, "writes", 1)));
    return keeping_.confirm();
  }

  static std::string permit(std::string_view name) { return std::string(permit_prefix).append(name); }

  // A bound between the receipts `number` and `number + 1`.
  static std::string past(std::string_view name, uint64_t number) {
    std::string bound = "(" + receipt_head(name, number);
    ++bound.back();
    return bound;
  }

  [[nodiscard]] std::string permits_key(std::string_view epoch) const {
    return fmt::format("{}{}:signers", prefix_, epoch);
  }
  [[nodiscard]] std::string receipts_key(std::string_view epoch) const {
    return fmt::format("{}{}:receipts", prefix_, epoch);
  }

  Destinations destinations_;
  std::string prefix_;
  Link committing_;
  Link keeping_;
  std::string name_;
  std::string permits_;
  std::string receipts_;
  std::optional<Transaction> transaction_;
};

}  // namespace

std::unique_ptr<Sink> make_sink(const std::shared_ptr<Server>& server, const Destinations& destinations) {
  return std::make_unique<StreamSink>(server, destinations);
}

}  // namespace ackbridge::redis
