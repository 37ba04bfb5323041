#include <doctest/doctest.h>
#include <fmt/format.h>

#include "http/client.h"
#include "support/sites/cue.h"
#include "support/sites/rig.h"

namespace ackbridge::test {
namespace {

std::string url_of(const Daemon& daemon) { return fmt::format("http://127.0.0.1:{}", daemon.admin_port()); }

std::string browse(const Daemon& daemon, std::string script) {
  const TempFolder profile;
  const Finished finished = run({.arguments = {"node", source_path("tests/integration/page/browse.mjs"),
                                               profile.path(), url_of(daemon)},
                                 .input = std::move(script)},
                                3 * patience);
  REQUIRE_MESSAGE(finished.status == 0, finished.errors);
  return finished.output;
}

}  // namespace

TEST_CASE("the page draws a route, shows a dead letter as text, and replays it") {
  Rig rig(stream_site(), queue_site());
  Daemon& daemon = rig.start({.handler = "puppet", .settings = "workers: 4"});
  const std::string markup = "<img src=x onerror=alert(1)><b id=made>";
  rig.put(cues(0, 7));
  rig.put({{.body = markup, .headers = {{markup, markup}}}, cue(7, "k", R"("act":"dead_letter")")});
  REQUIRE(eventually([&] { return daemon.metric("ackbridge_dead_letters") == 2; }));

  const std::string text = browse(daemon, R"(
    await until(() => $$(".plot path").filter((path) => path.getAttribute("d").includes("L")).length === 2);
    $("summary").click();
    await until(() => $$(".letter").length === 2);
    const seen = [...$$(".node b, .badge.running, .letter pre, .route > .error").map((part) => part.textContent)];
    seen.push($$("img, #made").length + " made");
    seen.push(performance.getEntriesByType("resource").every(({ name }) => name.startsWith(origin)));
    $(".letter button").click();
    await until(() => $(".outcome").textContent === "Replayed 1" && $$(".figure b")[3].textContent === "0 s");
    return seen.join("|");)");
  INFO(text);
  CHECK(text.starts_with("running|in|puppet|out|Last error: "));
  CHECK(text.contains(fmt::format("|{0}: {0}\n{0}|", markup)));
  CHECK(text.ends_with("|0 made|true\n"));
  CHECK(eventually([&] { return daemon.settled("r", "dead_letter") == 3; }));
}

TEST_CASE("the page asks for a token, and a reader's token cannot replay") {
  Rig rig(stream_site(), nullptr);
  const Daemon daemon(rig.config({.handler = "puppet"}) + R"(admin:
  listen: "127.0.0.1:${ADMIN_PORT}"
  tokens: {viewer: {token: a-token-that-reads, role: read-only}}
)");
  daemon.wait_ready();
  rig.put({{.body = "not JSON"}});
  CHECK(browse(daemon, R"(
    await until(() => !$("#login").hidden);
    const before = $$(".route").length;
    $("#token").value = "a-token-that-reads";
    $("#login button").click();
    await until(() => $("summary")?.textContent === "1 dead letter");
    $("summary").click();
    await until(() => $(".letter"));
    $$(".actions button")[1].click();
    await until(() => $(".outcome").textContent);
    return before + " " + $(".outcome").textContent;)") == "0 Insufficient permissions\n");
  CHECK(rig.dead_letters().size() == 1);
}

TEST_CASE("another site's page can neither read nor replay, and a bad request is named") {
  Rig rig(stream_site(), nullptr);
  Daemon& daemon = rig.start({});
  daemon.wait_ready();
  http::Client client({.url = url_of(daemon)});
  constexpr std::string_view replay = "/api/routes/r/dead-letters/replay";
  const http::Pairs foreign{{"Origin", "https://other.example"}};
  CHECK(client.send({"POST", replay, R"({"all":true})", foreign})->status == 403);
  CHECK(client.send({"GET", "/api/status", "", foreign})->status == 403);
  CHECK(client.send({"GET", "/api/status", "", {{"Host", "rebound.example"}}})->status == 403);
  CHECK(client.get("/")->header("Content-Security-Policy")->contains("frame-ancestors 'none'"));

  CHECK(client.post(replay, R"({"all":true})")->body == R"({"replayed":0})");
  for (const char* body : {"", "[]", "{}", R"({"all":false})", R"({"ids":[1]})", R"({"ids":["x"]})"})
    CHECK_MESSAGE(client.post(replay, body)->status == 400, std::string(body));
  CHECK(client.get("/api/routes/none/dead-letters")->body.contains("there is no route `none`"));
}

}  // namespace ackbridge::test
