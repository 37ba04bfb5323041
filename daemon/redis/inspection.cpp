#include "redis/inspection.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "redis/keys.h"
#include "redis/link.h"

namespace ackbridge::redis {
namespace {

// Each command that we use. KEY stands for the key. They are only queued, never run; even so, those on a
// user's stream have a bad id and could change nothing.
constexpr std::string_view on_destination[] = {"XADD KEY bad f v",      "XLEN KEY",      "XDEL KEY bad",
                                               "XREVRANGE KEY bad bad", "TYPE KEY",      "EXISTS KEY",
                                               "XINFO STREAM KEY",      "XSETID KEY bad"};
constexpr std::string_view on_source[] = {"XREADGROUP GROUP g c STREAMS KEY bad",
                                          "XREAD STREAMS KEY bad",
                                          "XACK KEY g bad",
                                          "XCLAIM KEY g c bad bad",
                                          "XPENDING KEY g",
                                          "XRANGE KEY bad bad",
                                          "XREVRANGE KEY bad bad",
                                          "XLEN KEY",
                                          "XDEL KEY bad",
                                          "TYPE KEY",
                                          "EXISTS KEY",
                                          "XINFO STREAM KEY",
                                          "XINFO GROUPS KEY",
                                          "XINFO CONSUMERS KEY g",
                                          "XGROUP CREATE KEY g bad",
                                          "XGROUP SETID KEY g bad"};
constexpr std::string_view on_own_key[] = {"XGROUP CREATECONSUMER KEY g c",
                                           "XGROUP DELCONSUMER KEY g c",
                                           "EVAL return 1 KEY",
                                           "XADD KEY * f v",
                                           "HGET KEY f",
                                           "HGETALL KEY",
                                           "HEXISTS KEY f",
                                           "HSET KEY f v",
                                           "HINCRBY KEY f 1",
                                           "HDEL KEY f",
                                           "DEL KEY",
                                           "ZADD KEY 0 m",
                                           "ZREM KEY m",
                                           "ZCARD KEY",
                                           "ZSCORE KEY m",
                                           "ZMSCORE KEY m",
                                           "ZRANGEBYSCORE KEY 0 0",
                                           "ZRANGEBYLEX KEY - +",
                                           "ZREVRANGEBYLEX KEY + -",
                                           "ZREMRANGEBYLEX KEY + -",
                                           "TIME",
                                           "WAIT 0 0"};

using Commands = std::span<const std::string_view>;

class Inspection {
 public:
  explicit Inspection(std::shared_ptr<Server> server) : server_(std::move(server)) {}

  // `own_prefix` is that of the keys that we keep for this stream.
  Status check_stream(const std::string& stream, Commands commands, const std::string& own_prefix) {
    Link link(server_, stream, Link::Kind::roaming);
    RETURN_IF_FAILED(check_settings(link));
    Arena arena;
    VALUE_OR_RETURN(type, link.ask(Command("TYPE", stream), arena));
    if (type.is(Reply::Type::text) && type.text() != "stream" && type.text() != "none") {
      report(true, fmt::format("key `{}` is a {}, not a stream; delete the key, or name another stream",
                               stream, type.text()));
    }
    return check_privileges(link, {{stream, commands}, {own_prefix + "probe", on_own_key}});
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
  struct Use {
    std::string key;
    Commands commands;
  };

  // The server checks privileges as it queues a transaction's commands. The link is of no use afterwards.
  Status check_privileges(Link& link, const std::vector<Use>& uses) {
    Arena arena;
    const std::string begin = Command("MULTI").bytes();
    const std::string watch = Command("WATCH", uses.back().key).bytes();
    VALUE_OR_RETURN(start, link.exchange(watch + begin + Command("EXEC").bytes(), 3, arena));
    if (start[2].is(Reply::Type::error)) {
      report(true, fmt::format("the user may not run MULTI and EXEC: {}", start[2].text()));
      return {};
    }

    std::string request = begin;
    std::vector<std::pair<std::string_view, std::string_view>> asked;  // Keys and commands' names.
    for (const auto& [key, commands] : uses) {
      for (const std::string_view text : commands) {
        Command command;
        for (const auto word : std::views::split(text, ' ')) {
          command.add(std::string_view(word) == "KEY" ? key : std::string_view(word));
        }
        request += command.bytes();
        asked.emplace_back(key, text.substr(0, text.find(' ')));
      }
    }
    VALUE_OR_RETURN(replies, link.exchange(request, 1 + asked.size(), arena));
    std::map<std::string_view, std::set<std::string_view>> denied;
    if (start[0].is_error("NOPERM")) denied[uses.back().key].insert("WATCH");
    for (size_t index = 0; index < asked.size(); ++index) {
      if (replies[1 + index].is_error("NOPERM")) denied[asked[index].first].insert(asked[index].second);
    }
    for (const auto& [key, names] : denied) {
      report(true, fmt::format("the user lacks a privilege: it may not run {} on key `{}`",
                               fmt::join(names, ", "), key));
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
  if (subscription == nullptr) {
    Link link(server, "", Link::Kind::roaming);
    RETURN_IF_FAILED(inspection.check_settings(link));
  } else {
    const std::string prefix = key_prefix(subscription->name, subscription->group);
    std::vector commands(std::begin(on_source), std::end(on_source));
    if (subscription->trim_consumed) commands.emplace_back("XTRIM KEY MINID bad");
    RETURN_IF_FAILED(inspection.check_stream(subscription->name, commands, prefix));
    RETURN_IF_FAILED(inspection.check_stream(subscription->dead_letter_stream, on_destination, prefix));
  }
  for (const Destination& destination : destinations) {
    if (destination.name.empty()) continue;
    RETURN_IF_FAILED(inspection.check_stream(destination.name, on_destination, key_prefix(destination.name)));
  }
  return std::move(inspection.findings);
}

}  // namespace ackbridge::redis
