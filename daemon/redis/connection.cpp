#include "redis/connection.h"

#include <fcntl.h>
#include <hiredis/hiredis.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <vector>

namespace ackbridge::redis {
namespace {

// hiredis's parser builds replies through these, in the arena that the reader's `privdata` names.
Arena& arena_of(const redisReadTask* task) { return *static_cast<Arena*>(task->privdata); }

void* place(const redisReadTask* task, Reply reply) {
  const Reply* slot = task->parent != nullptr ? &static_cast<Reply*>(task->parent->obj)->elements()[task->idx]
                                              : arena_of(task).make<Reply>(1).data();
  return &(*const_cast<Reply*>(slot) = reply);
}

redisReplyObjectFunctions reply_functions{
    .createString =
        [](const redisReadTask* task, char* text, size_t size) {
          const auto type = task->type == REDIS_REPLY_ERROR ? Reply::Type::error : Reply::Type::text;
          return place(task, {type, arena_of(task).copy({text, size}).data(), static_cast<int64_t>(size)});
        },
    .createArray =
        [](const redisReadTask* task, size_t size) {
          return place(task, {Reply::Type::array, arena_of(task).make<Reply>(size).data(),
                              static_cast<int64_t>(size)});
        },
    .createInteger = [](const redisReadTask* task,
                        long long value) { return place(task, {Reply::Type::integer, nullptr, value}); },
    // Only RESP3 has these two, and we never ask for it.
    .createDouble = [](const redisReadTask* task, double, char*, size_t) { return place(task, {}); },
    .createNil = [](const redisReadTask* task) { return place(task, {}); },
    .createBool = [](const redisReadTask* task, int) { return place(task, {}); },
    .freeObject = [](void*) {},
};

// After a read or write that moved no byte. Only a signal is no failure.
Status socket_failure(int error) {
  if (error == EINTR) return {};
  if (const std::string reason = tls_failure(); !reason.empty())
    return fail(Fault::outage, "TLS: {}", reason);
  if (error == 0) return fail(Fault::outage, "the server closed the connection");
  if (error == EAGAIN) return fail(Fault::outage, "no answer for {} s", silence_max.count() / 1000);
  return fail(Fault::outage, "the connection broke: {}", std::generic_category().message(error));
}

}  // namespace

std::string to_text(const Address& address) {
  if (address.port == 0) return address.host;
  return fmt::format("{}:{}", address.host.contains(':') ? "[" + address.host + "]" : address.host,
                     address.port);
}

void Connection::Free::operator()(redisContext* context) const { redisFree(context); }

Result<std::unique_ptr<Connection>> Connection::open(const Address& address, const Login& login, Tls* tls) {
  const timeval timeout{.tv_sec = silence_max.count() / 1000};
  redisOptions options{.options = REDIS_OPT_PREFER_IP_UNSPEC, .connect_timeout = &timeout};
  if (address.port != 0) {
    REDIS_OPTIONS_SET_TCP(&options, address.host.c_str(), address.port);
  } else {
    REDIS_OPTIONS_SET_UNIX(&options, address.host.c_str());
  }
  auto connection = std::make_unique<Connection>();
  connection->context_.reset(redisConnectWithOptions(&options));
  redisContext* context = connection->context_.get();
  if (context == nullptr) throw std::bad_alloc();
  if (context->err != 0 || redisSetTimeout(context, timeout) != REDIS_OK) {
    return fail(Fault::outage, "cannot connect: {}", context->errstr);
  }
  fcntl(context->fd, F_SETFD, FD_CLOEXEC);
  context->reader->fn = &reply_functions;
  context->reader->maxbuf = size_t{256} << 10;
  connection->address_ = address;
  const auto greeted = [&]() -> Status {
    if (tls != nullptr) {
      VALUE_OR_RETURN(channel, tls->secure(context->fd, address.host));
      connection->channel_ = std::move(channel);
    }
    return connection->greet(login);
  }();
  if (!greeted && tls != nullptr) tls->forget_files();
  RETURN_IF_FAILED(greeted);
  return connection;
}

Status Connection::greet(const Login& login) {
  std::vector<Command> commands;
  if (!login.user.empty()) {
    commands.emplace_back("AUTH", login.user, login.password);
  } else if (!login.password.empty()) {
    commands.emplace_back("AUTH", login.password);
  }
  if (login.database != 0) commands.emplace_back("SELECT", login.database);
  commands.emplace_back("PING");

  std::string bytes;
  for (const Command& command : commands) bytes += command.bytes();
  const Status sent = write(bytes, false);
  Arena arena;
  for (size_t left = commands.size(); left > 0; --left) {
    const auto received = sent.and_then([&] { return receive(arena); });
    if (!received) {
      return fail(Fault::outage, "{}; does the server want {}?", received.error().message,
                  channel_ ? "a client certificate" : "TLS");
    }
    const Reply reply = *received;
    if (!reply.is(Reply::Type::error)) continue;
    // A server that lacks AUTH would quote its arguments.
    if (!login.password.empty() && reply.text().contains(" args ")) {
      return fail(Fault::outage, "the server refuses a command that is needed to log in");
    }
    return fail(Fault::outage, "{}", reply.text());
  }
  return {};
}

Status Connection::send(std::span<const std::string_view> parts) {
  for (const std::string_view& part : parts) RETURN_IF_FAILED(write(part, &part != &parts.back()));
  return {};
}

Status Connection::send(const Command& command) { return write(command.bytes(), false); }

// Not through hiredis, which would copy the bytes.
Status Connection::write(std::string_view bytes, bool more) {
  while (!bytes.empty()) {
    errno = 0;
    const size_t size = std::min(bytes.size(), size_t{1} << 30);
    const ssize_t sent = channel_
                             ? SSL_write(channel_.get(), bytes.data(), static_cast<int>(size))
                             : ::send(socket(), bytes.data(), size, MSG_NOSIGNAL | (more ? MSG_MORE : 0));
    if (sent > 0) {
      bytes.remove_prefix(sent);
    } else {
      RETURN_IF_FAILED(socket_failure(errno));
    }
  }
  return {};
}

Result<Reply> Connection::receive(Arena& arena) {
  redisReader* reader = context_->reader;
  reader->privdata = &arena;
  while (true) {
    void* reply = nullptr;
    if (redisReaderGetReply(reader, &reply) != REDIS_OK) {
      return fail(Fault::outage, "the answer is not Redis's: {}", reader->errstr);
    }
    if (reply != nullptr) return *static_cast<Reply*>(reply);
    RETURN_IF_FAILED(fill());
  }
}

Result<Reply> Connection::call(const Command& command, Arena& arena) {
  RETURN_IF_FAILED(send(command));
  VALUE_OR_RETURN(reply, receive(arena));
  if (reply.is(Reply::Type::error)) return fail(Fault::outage, "{}", reply.text());
  return reply;
}

Status Connection::fill() {
  std::array<char, size_t{64} << 10> buffer;
  errno = 0;
  const ssize_t size = channel_ ? SSL_read(channel_.get(), buffer.data(), static_cast<int>(buffer.size()))
                                : recv(socket(), buffer.data(), buffer.size(), 0);
  if (size <= 0) return socket_failure(errno);
  redisReaderFeed(context_->reader, buffer.data(), size);
  return {};
}

int Connection::socket() const { return context_->fd; }

bool Connection::is_readable() const {
  pollfd event{.fd = socket(), .events = POLLIN};
  return poll(&event, 1, 0) > 0;
}

}  // namespace ackbridge::redis
