#include <netinet/in.h>
#include <netinet/tcp.h>

#include <atomic>
#include <list>

#include "fixture.h"

namespace ackbridge::http {
namespace {

using namespace std::chrono_literals;

// GET /wait is held for as long as its client waits.
struct Waiting {
  Service service(size_t connections_max = 256) {
    Service service = echo_service();
    service.connections_max = connections_max;
    service.handle = [this](const Request& request) {
      if (request.path.at(0) != "wait") return Response{};
      ++count;
      std::ignore = test::eventually([&] { return !request.peer_is_waiting(); });
      --count;
      return Response{.status = 204};
    };
    return service;
  }

  bool reaches(int wanted) {
    return test::eventually([&] { return count == wanted; });
  }

  std::atomic<int> count = 0;
};

constexpr std::string_view wait_request = "GET /wait HTTP/1.1\r\n\r\n";

TEST_CASE("a second server on the port fails, naming it, and a restart binds at once") {
  const config::Listener listener{.host = "127.0.0.1", .port = test::free_port()};
  Running first(echo_service(), listener);
  CHECK(Server::start(listener, echo_service()).error().message ==
        fmt::format("cannot listen on 127.0.0.1:{}: Address already in use", listener.port));
  CHECK(first.exchange("GET / HTTP/1.0\r\n\r\n").starts_with("HTTP/1.1 200"));
  first.server.reset();
  CHECK(Running(echo_service(), listener).send({.target = "/"}).status == 200);
}

TEST_CASE("the listening socket has a long backlog, and connections have Nagle's delay off") {
  const Running running;
  Client client({.url = running.url()});
  REQUIRE(client.get("/"));
  int backlog = 0;
  int no_delay = 0;
  for (int socket = 0; socket < 1024; ++socket) {
    sockaddr_in address{};
    tcp_info info{};
    socklen_t size = sizeof address;
    if (getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0) continue;
    if (address.sin_family != AF_INET || ntohs(address.sin_port) != running.port) continue;
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(size = sizeof info));
    if (info.tcpi_state == TCP_LISTEN) {
      backlog = static_cast<int>(info.tcpi_sacked);  // Where Linux reports it for a listener.
    } else {
      getsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &no_delay, &(size = sizeof no_delay));
    }
  }
  CHECK(backlog >= 128);
  CHECK(no_delay != 0);
}

TEST_CASE("waiting and idle clients hold up nobody, and a handler notices that its client has left") {
  Waiting waiting;
  const Running running(waiting.service());
  std::list<test::RawSocket> clients;
  for (int count = 0; count < 200; ++count)
    clients.emplace_back(running.port).send(count % 2 == 0 ? wait_request : "");
  REQUIRE(waiting.reaches(100));
  CHECK(running.send({.target = "/other"}).status == 200);
  clients.clear();
  CHECK(waiting.reaches(0));
}

TEST_CASE("past the limit of connections a client is told so, and a health check still passes") {
  Waiting waiting;
  const Running running(waiting.service(4));
  std::list<test::RawSocket> clients;
  for (int count = 0; count < 4; ++count) clients.emplace_back(running.port).send(wait_request);
  REQUIRE(waiting.reaches(4));
  const Response refusal = running.send({.target = "/other"});
  CHECK(refusal.status == 503);
  CHECK(refusal.body == R"({"error":"the server is at its limit of 4 connections"})");
  CHECK(running.send({.target = "/open"}).status == 200);
}

TEST_CASE("bodies that together would take too much memory are told to come back") {
  Waiting waiting;
  const Running running(waiting.service());
  std::list<test::RawSocket> clients;
  for (int count = 0; count < 8; ++count) {
    clients.emplace_back(running.port)
        .send("POST /wait HTTP/1.1\r\nContent-Length: 100000\r\n\r\n" + std::string(100'000, 'x'));
  }
  REQUIRE(waiting.reaches(8));
  const auto post = [&] { return running.send({.method = "POST", .target = "/other", .body = "x"}); };
  CHECK(post().body == R"({"error":"the server is at its limit of 800000 bytes of request bodies"})");
  CHECK(running.send({.target = "/other"}).status == 200);
  clients.pop_back();
  CHECK(test::eventually([&] { return post().status == 200; }));
}

TEST_CASE("at the limit, an idle connection makes room for a new one") {
  Waiting waiting;
  const Running running(waiting.service(1));
  const test::RawSocket idle(running.port);
  CHECK(test::eventually([&] { return running.send({.target = "/other"}).status == 200; }));
  CHECK(idle.read().empty());
}

TEST_CASE("a stop answers the requests in hand and does not wait for silent clients") {
  Waiting waiting;
  Running running(waiting.service());
  const test::RawSocket idle(running.port);
  const test::RawSocket half_way(running.port);
  half_way.send("POST /other HTTP/1.1\r\nContent-Length: 10\r\n\r\nabc");
  const test::RawSocket poll(running.port);
  poll.send(wait_request);
  REQUIRE(waiting.reaches(1));
  const auto start = Clock::now();
  running.server.reset();
  CHECK(Clock::now() - start < 10s);
  CHECK(poll.read_to_end().starts_with("HTTP/1.1 204"));
  CHECK_FALSE(test::is_listening(running.port));
}

TEST_CASE("a handler learns that its response could not be written") {
  std::atomic<int> lost = 0;
  const Running running({.handle = [&](const Request&) {
    return Response{.body = std::string(size_t{32} << 20, 'x'), .on_undelivered = [&] { ++lost; }};
  }});
  CHECK(running.send({.target = "/"}).body.size() == size_t{32} << 20);
  CHECK(lost == 0);
  test::RawSocket(running.port).send("GET / HTTP/1.1\r\n\r\n");
  CHECK(test::eventually([&] { return lost == 1; }));
}

TEST_CASE("a path that needs no token takes no body") {
  const Running running;
  CHECK(running.send({.target = "/open"}).status == 200);
  CHECK(running.exchange("GET /open HTTP/1.1\r\nContent-Length: 5\r\n\r\n").contains("takes no body"));
  CHECK(
      running.exchange("GET /open HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n").contains("takes no body"));
}

TEST_CASE("a client gives up on a silent server") {
  Waiting waiting;
  const Running running(waiting.service());
  CHECK(Client({.url = running.url(), .timeout = 50ms}).get("/wait").error().fault == Fault::outage);
}

}  // namespace
}  // namespace ackbridge::http
