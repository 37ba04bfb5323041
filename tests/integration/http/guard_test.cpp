#include "fixture.h"

namespace ackbridge::http {
namespace {

int status_with(const Running& running, Pairs headers, std::string_view target = "/p") {
  return running.send({.target = target, .headers = std::move(headers)}).status;
}

TEST_CASE("a listener with a token wants it, except on open routes") {
  const Running running(echo_service(), {.host = "127.0.0.1", .token = "s3%41cret"});
  CHECK(running.send({.target = "/p"}).body == R"({"error":"Authentication required"})");
  for (const char* wrong : {"Bearer", "Bearer s3", "Bearer s3%41cretx", "Basic s3%41cret"}) {
    CHECK(status_with(running, {{"Authorization", wrong}}) == 401);
  }
  for (const char* right : {"Bearer s3%41cret", "bearer  s3%41cret", "s3%41cret"}) {
    CHECK(status_with(running, {{"Authorization", right}, {"Host", "queue.example.org"}}) == 200);
  }
  CHECK(Client({.url = running.url(), .token = "s3%41cret"}).get("/p").value().status == 200);
  CHECK(status_with(running, {}, "/open") == 200);
}

TEST_CASE("a web page cannot drive a loopback listener that has no token") {
  const Running running;
  for (const Pairs& headers :
       std::vector<Pairs>{{{"Origin", "https://example.org"}},
                          {{"Origin", "null"}},
                          {{"Origin", "http://127.0.0.1:1"}},
                          {{"Referer", "https://example.org/page"}},
                          {{"Sec-Fetch-Site", "cross-site"}},
                          {{"Sec-Fetch-Site", "same-site"}},
                          {{"Sec-Fetch-Site", "none"}, {"Sec-Purpose", "prefetch"}},
                          {{"Host", "rebound.example.org"}, {"Sec-Fetch-Site", "same-origin"}},
                          {{"Host", "127.0.0.1.example.org"}},
                          {{"Host", "0.0.0.0:6632"}}}) {
    CAPTURE(headers.front().second);
    CHECK(status_with(running, headers) == 403);
  }
}

TEST_CASE("programs, the address bar and the listener's own page need no token on loopback") {
  const Running running;
  for (const Pairs& headers : std::vector<Pairs>{{{"Host", "LocalHost:8000"}},
                                                 {{"Host", "[::1]:6632"}},
                                                 {{"Sec-Fetch-Mode", "cors"}},  // Node's fetch.
                                                 {{"Sec-Fetch-Site", "none"}},
                                                 {{"Origin", running.url()},
                                                  {"Referer", running.url() + "/"},
                                                  {"Sec-Fetch-Site", "same-origin"}}}) {
    CAPTURE(headers.front().second);
    CHECK(status_with(running, headers) == 200);
  }
}

}  // namespace
}  // namespace ackbridge::http
