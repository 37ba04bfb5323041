#include "support/redis.h"

#include <fmt/format.h>
#include <hiredis/hiredis.h>
#include <poll.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "support/ports.h"

namespace ackbridge::test {
namespace {

RedisReply convert(const redisReply& raw) {
  switch (raw.type) {
    case REDIS_REPLY_NIL:
      return {};
    case REDIS_REPLY_INTEGER:
      return {.kind = RedisReply::Kind::integer, .integer = raw.integer};
    case REDIS_REPLY_ARRAY: {
      RedisReply array{.kind = RedisReply::Kind::array};
      array.items.reserve(raw.elements);
      for (size_t i = 0; i < raw.elements; ++i) array.items.push_back(convert(*raw.element[i]));
      return array;
    }
    default:
      return {.kind = raw.type == REDIS_REPLY_ERROR ? RedisReply::Kind::error : RedisReply::Kind::text,
              .text = {raw.str, raw.len}};
  }
}

void append(redisContext* context, const Words& command) {
  std::vector<const char*> words;
  std::vector<size_t> sizes;
  for (const auto& word : command) {
    words.push_back(word.data());
    sizes.push_back(word.size());
  }
  redisAppendCommandArgv(context, static_cast<int>(words.size()), words.data(), sizes.data());
}

RedisReply receive(redisContext* context) {
  void* raw = nullptr;
  if (redisGetReply(context, &raw) != REDIS_OK)
    return {.kind = RedisReply::Kind::error, .text = context->errstr};
  const std::unique_ptr<void, void (*)(void*)> owner(raw, freeReplyObject);
  return convert(*static_cast<redisReply*>(raw));
}

// Between commands, only the end of the connection makes its socket readable.
bool is_broken(const redisContext& context) {
  pollfd socket{.fd = context.fd, .events = POLLIN};
  return context.err != 0 || poll(&socket, 1, 0) != 0;
}

std::string password_in(const Words& arguments) {
  const auto option = std::ranges::find(arguments, "--requirepass");
  return option == arguments.end() ? "" : option[1];
}

std::string redis_program() {
  const char* chosen = std::getenv("ACKBRIDGE_REDIS_SERVER");
  return chosen != nullptr ? chosen : "redis-server";
}

}  // namespace

bool is_redis_6() {
  static const bool answer = run({{redis_program(), "--version"}}).output.contains(" v=6.");
  return answer;
}

const RedisReply& RedisReply::field(std::string_view name) const {
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i].text == name) return items[i + 1];
  }
  throw std::runtime_error(fmt::format("the reply has no field {}", name));
}

std::optional<std::string> StreamEntry::field(std::string_view name) const {
  for (const auto& [own_name, value] : fields) {
    if (own_name == name) return value;
  }
  return std::nullopt;
}

RedisClient::RedisClient(uint16_t port, std::string password)
    : port_(port), password_(std::move(password)), context_(nullptr, redisFree) {
  std::signal(SIGPIPE, SIG_IGN);
}

void RedisClient::connect() {
  const timeval limit{.tv_sec = patience / 1s};
  context_.reset(redisConnectWithTimeout("127.0.0.1", port_, limit));
  if (context_->err != 0) return;
  redisSetTimeout(context_.get(), limit);
  if (password_.empty()) return;
  append(context_.get(), {"AUTH", password_});
  receive(context_.get());
}

std::vector<RedisReply> RedisClient::exchange(const std::vector<Words>& commands) {
  if (!context_ || is_broken(*context_)) connect();
  for (const auto& command : commands) append(context_.get(), command);
  std::vector<RedisReply> replies(commands.size());
  for (auto& reply : replies) reply = receive(context_.get());
  return replies;
}

RedisReply RedisClient::try_call(const Words& command) { return std::move(exchange({command}).front()); }
RedisReply RedisClient::call(const Words& command) { return std::move(pipeline({command}).front()); }

std::vector<RedisReply> RedisClient::pipeline(const std::vector<Words>& commands) {
  auto replies = exchange(commands);
  for (size_t i = 0; i < replies.size(); ++i) {
    if (replies[i].kind == RedisReply::Kind::error)
      throw std::runtime_error(commands[i].front() + ": " + replies[i].text);
  }
  return replies;
}

std::string RedisClient::add(const std::string& stream, const Pairs& fields) {
  Words command{"XADD", stream, "*"};
  for (const auto& [name, value] : fields) command.insert(command.end(), {name, value});
  return call(command).text;
}

std::vector<StreamEntry> RedisClient::entries(const std::string& stream, const std::string& from,
                                              size_t count_max) {
  Words command{"XRANGE", stream, from, "+"};
  if (count_max > 0) command.insert(command.end(), {"COUNT", std::to_string(count_max)});
  std::vector<StreamEntry> found;
  for (auto& item : call(command).items) {
    auto& entry = found.emplace_back(item[0].text);
    auto& flat = item.items[1].items;
    for (size_t i = 0; i < flat.size(); i += 2) {
      entry.fields.emplace_back(std::move(flat[i].text), std::move(flat[i + 1].text));
    }
  }
  return found;
}

size_t RedisClient::length(const std::string& stream) { return call({"XLEN", stream}).integer; }

size_t RedisClient::pending(const std::string& stream, const std::string& group) {
  return call({"XPENDING", stream, group})[0].integer;
}

RedisServer::RedisServer(Words arguments)
    : arguments_(std::move(arguments)), port_(free_port()), client_(port_, password_in(arguments_)) {
  folder_.write("redis.conf", fmt::format("port {}\nbind 127.0.0.1\nsave \"\"\n", port_));
  start();
}

void RedisServer::start() {
  Command command{.arguments = {redis_program(), folder_.path("redis.conf")}, .folder = folder_.path()};
  command.arguments.insert(command.arguments.end(), arguments_.begin(), arguments_.end());
  process_.emplace(command);
  const auto serves = [&] {
    return is_listening(port_) && !client_.try_call({"PING"}).text.starts_with("LOADING");
  };
  if (!eventually([&] { return !process_->running() || serves(); }) || !process_->running()) {
    throw std::runtime_error("Redis did not start:\n" + process_->output() + process_->errors());
  }
}

void RedisServer::stop() { process_->stop(SIGTERM); }
void RedisServer::kill() { process_->stop(SIGKILL); }

void RedisServer::restart() {
  stop();
  start();
}

std::string RedisServer::url() const { return fmt::format("redis://127.0.0.1:{}", port_); }

}  // namespace ackbridge::test
