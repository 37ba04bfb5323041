#include "redis/inspection.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "redis/keys.h"
#include "redis/link.h"

namespace ackbridge::redis {
namespace {

// Each command that we use, in a form that the server accepts. KEY stands for the key.
constexpr std::string_view on_destination =
    "XADD KEY * f v,XLEN KEY,XDEL KEY 0-0,XREVRANGE KEY + -,TYPE KEY,EXISTS KEY,DEL KEY,XINFO STREAM KEY,"
    "XSETID KEY 0-1";
constexpr std::string_view on_source =
    "XREADGROUP GROUP g c STREAMS KEY >,XREAD STREAMS KEY 0,XACK KEY g 0-0,XCLAIM KEY g c 0 0-0,XPENDING KEY "
    "g,"
    "XRANGE KEY - +,XREVRANGE KEY + -,XLEN KEY,XDEL KEY 0-0,TYPE KEY,EXISTS KEY,XINFO STREAM KEY,XINFO "
    "GROUPS KEY,"
    "XINFO CONSUMERS KEY g,XGROUP CREATE KEY g 0,XGROUP SETID KEY g 0,XGROUP CREATECONSUMER KEY g c,"
    "XGROUP DELCONSUMER KEY g c";
constexpr std::string_view on_own_key =
    "EVAL return 1 KEY,XADD KEY * f v,HGET KEY f,HGETALL KEY,HEXISTS KEY f,HSET KEY f v,HINCRBY "
    "KEY f 1,HDEL KEY f,DEL KEY,"
    "ZADD KEY 0 m,ZREM KEY m,ZCARD KEY,ZSCORE KEY m,ZMSCORE KEY m,ZRANGEBYSCORE KEY 0 0,ZRANGEBYLEX KEY - +,"
    "ZREVRANGEBYLEX KEY + -,ZREMRANGEBYLEX KEY + -,TIME,WAIT 0 0";

class Inspection {
 public:
  explicit Inspection(std::shared_ptr<Server> server) : server_(std::move(server)) {}

  // `own_key` is one of the keys that we keep for this stream.
  Status check_stream(const std::string& stream, std::string_view commands, const std::string& own_key) {
    Link link(server_, stream, Link::Kind::roaming);
    RETURN_IF_FAILED(check_settings(link));
    Arena arena;
    VALUE_OR_RETURN(type, link.ask(Command("TYPE", stream), arena));
    if (type.is(Reply::Type::text) && type.text() != "stream" && type.text() != "none") {
      report(true, fmt::format("key `{}` is a {}, not a stream; delete the key, or name another stream",
                               stream, type.text()));
    }
    RETURN_IF_FAILED(check_privileges(stream, commands));
    return check_privileges(own_key, on_own_key);
  }

  Status check_settings(Link& link) {
    Arena arena;
    VALUE_OR_RETURN(reply, link.call(Command("INFO"), arena));
    const std::string_view info = reply.text();
    if (const std::string_view policy = info_value(info, "maxmemory_policy"); policy.starts_with("allkeys")) {
      report(false,
             fmt::format("`maxmemory-policy {}` can evict a stream, a permit or a receipt, which loses or "
                         "repeats messages; set it to `noeviction`",
                         policy));
    }
    if (info_value(info, "aof_enabled") == "0") {
      report(
          false,
          "persistence by append-only file is off, so a restart of Redis loses what it has confirmed since "
          "its last snapshot, if it takes any; set `appendonly yes`");
    }
    return {};
  }

  std::vector<Finding> findings;

 private:
  // The server checks privileges as it queues a transaction's commands. This one is never run.
  Status check_privileges(const std::string& key, std::string_view commands) {
    Link link(server_, key, Link::Kind::roaming);
    Arena arena;
    const std::string begin = Command("MULTI").bytes();
    VALUE_OR_RETURN(start,
                    link.exchange(Command("WATCH", key).bytes() + begin + Command("EXEC").bytes(), 3, arena));
    if (start[1].is_error("NOPERM") || start[2].text().contains("NOPERM")) {
      report(true, "the user lacks a privilege: it may not run MULTI and EXEC");
      return {};
    }

    std::string request = begin;
    std::vector<std::string_view> names;
    for (const auto part : std::views::split(commands, ',')) {
      const std::string_view text(part);
      Command command;
      for (const auto word : std::views::split(text, ' ')) {
        command.add(std::string_view(word) == "KEY" ? key : std::string_view(word));
      }
      request += command.bytes();
      names.push_back(text.substr(0, text.find(' ')));
    }
    VALUE_OR_RETURN(replies, link.exchange(request, 1 + names.size(), arena));
    std::vector<std::string_view> denied;
    if (start[0].is_error("NOPERM")) denied.emplace_back("WATCH");
    for (size_t index = 0; index < names.size(); ++index) {
      if (replies[1 + index].is_error("NOPERM") && !std::ranges::contains(denied, names[index])) {
        denied.push_back(names[index]);
      }
    }
    if (!denied.empty()) {
      report(true, fmt::format("the user lacks a privilege: it may not run {} on key `{}`",
                               fmt::join(denied, ", "), key));
    }
    return {};
  }

  void report(bool is_error, std::string_view text) {
    std::string message = fmt::format("broker `{}`: {}", server_->name(), text);
    if (!std::ranges::contains(findings, message, &Finding::message))
      findings.push_back({is_error, std::move(message)});
  }

  std::shared_ptr<Server> server_;
};

}  // namespace

Result<std::vector<Finding>> inspect(const std::shared_ptr<Server>& server, const Subscription* subscription,
                                     const Destinations& destinations) {
  Inspection inspection(server);
  Link link(server, "", Link::Kind::roaming);
  RETURN_IF_FAILED(inspection.check_settings(link));
  if (subscription != nullptr) {
    const std::string own_key = key_prefix(subscription->name, subscription->group) + "permits";
    const std::string commands =
        std::string(on_source) + (subscription->trim_consumed ? ",XTRIM KEY MINID 0" : "");
    RETURN_IF_FAILED(inspection.check_stream(subscription->name, commands, own_key));
    RETURN_IF_FAILED(inspection.check_stream(subscription->dead_letter_stream, on_destination, own_key));
  }
  for (const Destination& destination : destinations) {
    if (destination.name.empty()) continue;
    RETURN_IF_FAILED(
        inspection.check_stream(destination.name, on_destination, key_prefix(destination.name) + "guard"));
  }
  return std::move(inspection.findings);
}

}  // namespace ackbridge::redis
