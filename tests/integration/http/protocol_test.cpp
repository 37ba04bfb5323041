#include "fixture.h"
#include "http/url.h"

namespace ackbridge::http {
namespace {

std::string post(std::string_view headers, std::string_view body) {
  return fmt::format("POST /p HTTP/1.1\r\nConnection: close\r\n{}\r\n\r\n{}", headers, body);
}

TEST_CASE("any bytes survive as a path segment and as a query value") {
  std::string bytes = "a/b%2F+ ?#&=";
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  const std::string target = fmt::format("/x/{0}/y?k={0}", percent_encode(bytes));
  CHECK(Running().send({.target = target}).body == fmt::format("GET /x /{0} /y k={0} ", bytes));
}

TEST_CASE("a plus is a space only in the query, and a stray percent sign stays") {
  CHECK(path_of("/a+b/100%/%zz/") == std::vector<std::string>{"a+b", "100%", "%zz"});
  CHECK(path_of("/").empty());
  CHECK(query_of("/?a=b+c&flag&d=e=f") == Pairs{{"a", "b c"}, {"flag", ""}, {"d", "e=f"}});
}

TEST_CASE("a body is passed on whatever its content type") {
  const Running running;
  const std::string body(9000, 'x');
  for (const char* type :
       {"application/x-www-form-urlencoded", "multipart/form-data; boundary=x", "text/plain"}) {
    CHECK(running.send({.method = "PUT", .target = "/p", .body = body, .headers = {{"Content-Type", type}}})
              .body == "PUT /p " + body);
  }
  CHECK(running.exchange(post("Transfer-Encoding: chunked", "2\r\nab\r\n1\r\nc\r\n0\r\n\r\n"))
            .ends_with("POST /p abc"));
  CHECK(running.exchange(post("X-No-Length: 1", "")).ends_with("POST /p "));
}

TEST_CASE("one limit holds for every body, and the refusal states it") {
  const Running running;
  const std::string refusal = R"({"error":"the body is over the limit of 100000 bytes"})";
  CHECK(running.send({.method = "POST", .target = "/p", .body = std::string(100'000, 'x')}).status == 200);
  const Response response =
      running.send({.method = "POST", .target = "/p", .body = std::string(8'000'000, 'x')});
  CHECK(response.status == 413);
  CHECK(response.body == refusal);
  const std::string chunk = fmt::format("{:x}\r\n{}\r\n", 60'000, std::string(60'000, 'x'));
  CHECK(running.exchange(post("Transfer-Encoding: chunked", chunk + chunk + "0\r\n\r\n")).ends_with(refusal));
  // Before any of the body is sent.
  CHECK(running.exchange(post("Content-Length: 100001\r\nExpect: 100-continue", ""))
            .starts_with("HTTP/1.1 413"));
}

TEST_CASE("a client that asks before sending its body is told to go on") {
  const Running running;
  const test::RawSocket socket(running.port);
  socket.send(post("Content-Length: 2\r\nExpect: 100-continue", ""));
  CHECK(socket.read().starts_with("HTTP/1.1 100"));
  socket.send("ab");
  CHECK(socket.read_to_end().ends_with("POST /p ab"));
}

TEST_CASE("a malformed request gets one clear answer and the connection ends") {
  const Running running;
  const std::string next = "GET /next HTTP/1.1\r\n\r\n";
  const auto head = [](std::string_view headers) {
    return fmt::format("POST /p HTTP/1.1\r\n{}\r\n\r\n", headers);
  };
  for (const auto& [status, request] : std::vector<std::pair<int, std::string>>{
           {400, "nonsense\r\n"},
           {400, head("Content-Length: 1x")},
           {400, head("Content-Length: 0\r\nContent-Length: 22")},
           {400, head("Content-Length: 3\r\nTransfer-Encoding: chunked")},
           {400, head("Transfer-Encoding: gzip")},
           {400, head("Transfer-Encoding: chunked") + "zz\r\n"},
           {400, head("X-Long: " + std::string(200'000, 'x'))},
           {414, "GET /" + std::string(9000, 'x') + " HTTP/1.1\r\n\r\n"},
           {415, head("Content-Length: 22\r\nContent-Encoding: gzip")}}) {
    const std::string answer = running.exchange(request + next);
    CAPTURE(answer);
    CHECK(answer.starts_with(fmt::format("HTTP/1.1 {}", status)));
    CHECK(answer.contains(R"({"error":")"));
    CHECK_FALSE(answer.contains("/next"));
  }
}

TEST_CASE("one connection carries any number of requests, also sent back to back") {
  std::string requests;
  for (int count = 0; count < 150; ++count) requests += "POST /a HTTP/1.1\r\nContent-Length: 1\r\n\r\nx";
  const std::string answers =
      Running().exchange(requests + "GET /last HTTP/1.1\r\nConnection: close\r\n\r\n");
  size_t count = 0;
  for (size_t at = 0; (at = answers.find("POST /a x", at)) != std::string::npos; ++at) ++count;
  CHECK(count == 150);
  CHECK(answers.ends_with("GET /last "));
}

TEST_CASE("a 204 has no length, a HEAD no body, and an exception is a 500") {
  const Running running({.handle = [](const Request& request) {
    if (request.method == "DELETE") throw std::runtime_error("on purpose");
    return request.method == "HEAD" ? Response{.body = "body"} : Response{.status = 204};
  }});
  CHECK_FALSE(running.send({.target = "/"}).header("Content-Length"));
  const std::string head = running.exchange("HEAD / HTTP/1.0\r\n\r\n");
  CHECK(head.contains("Content-Length: 4\r\n"));
  CHECK(head.ends_with("\r\n\r\n"));
  CHECK(running.send({.method = "DELETE", .target = "/"}).status == 500);
}

TEST_CASE("a client keeps its URL's prefix, and names what is wrong") {
  const Running running;
  CHECK(Client({.url = running.url() + "/base/"}).get("/a").value().body == "GET /base /a ");
  for (const char* url : {"127.0.0.1:1", "ftp://127.0.0.1", "http://", "http://user:secret@127.0.0.1"}) {
    CHECK(Client({.url = url}).get("/").error().fault == Fault::config);
  }
  const std::string closed = fmt::format("http://127.0.0.1:{}", test::free_port());
  const Error error = Client({.url = closed}).get("/").error();
  CHECK(error.fault == Fault::outage);
  CHECK(error.message == closed + ": cannot connect");
}

}  // namespace
}  // namespace ackbridge::http
