#include <algorithm>
#include <ctime>

#include "config/load.h"
#include "fixture.h"
#include "json/base64.h"
#include "support/files.h"
#include "support/process.h"

namespace ackbridge::http {
namespace {

// A folder in which to make keys, and to load a listener from a config file.
class Folder {
 public:
  std::string openssl(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "openssl");
    const test::Finished finished = test::run({.arguments = arguments, .folder = folder.path()});
    REQUIRE_MESSAGE(finished.status == 0, finished.errors);
    return finished.output;
  }

  void make_certificate(const std::string& name, const std::string& subject = "IP:127.0.0.1") const {
    openssl({"req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=" + name, "-addext",
             "subjectAltName=" + subject, "-keyout", name + ".key", "-out", name + ".crt"});
  }

  [[nodiscard]] auto load(std::string_view keys) const {
    return config::load(
        folder.write("config.yaml", fmt::format("brokers: {{r: {{url: 'redis://localhost'}}}}\n"
                                                "admin: {{listen: '127.0.0.1:1', {}}}\n",
                                                keys)));
  }

  [[nodiscard]] config::Listener listener(std::string_view keys) const {
    auto config = load(keys);
    REQUIRE_MESSAGE(config, render(config.error()));
    config->admin->port = 0;
    return *config->admin;
  }

  // `signer` are the arguments with which openssl signs the file `unsigned`.
  [[nodiscard]] std::string jwt(std::string_view claims,
                                const std::vector<std::string>& signer = {
                                    "dgst", "-sha256", "-binary", "-hmac", "s3cret", "unsigned"}) const {
    const std::string text = base64url(R"({"typ":"JWT"})") + "." + base64url(claims);
    folder.write("unsigned", text);
    return text + "." + base64url(openssl(signer));
  }

  static std::string base64url(std::string_view bytes) {
    std::string text;
    json::append_base64_string(text, bytes);
    std::erase_if(text, [](char letter) { return letter == '"' || letter == '='; });
    std::ranges::replace(text, '+', '-');
    std::ranges::replace(text, '/', '_');
    return text;
  }

  test::TempFolder folder;
};

// /N needs the Nth kind of access, and answers with the caller's name.
Service graded_service() {
  return {
      .handle = [](const Request& request) { return Response{.body = request.caller}; },
      .access = [](const Request& request) { return static_cast<Access>(std::stoi(request.path.at(0))); }};
}

// The statuses for read, push, write and admin.
std::string statuses(const Running& running, const std::string& token) {
  Client client({.url = running.url(), .token = token});
  std::string list;
  for (const char* path : {"/1", "/2", "/3", "/4"})
    list += fmt::format(" {}", client.get(path).value().status);
  return list.substr(1);
}

std::string answer(const Running& running, const std::string& token) {
  return Client({.url = running.url(), .token = token}).get("/2").value().body;
}

TEST_CASE_FIXTURE(Folder, "each role may do its part, and a token's name is the caller") {
  const Running running(graded_service(),
                        listener("token: root, tokens: {shop: {token: w, role: write-only}, "
                                 "b: {token: r, role: read-only}, c: {token: rw, role: read-write}}"));
  CHECK(statuses(running, "w") == "403 200 403 403");
  CHECK(statuses(running, "r") == "200 403 403 403");
  CHECK(statuses(running, "rw") == "200 200 200 403");
  CHECK(statuses(running, "root") == "200 200 200 200");
  CHECK(statuses(running, "") == "401 401 401 401");
  CHECK(answer(running, "w") == "shop");
  CHECK(answer(running, "r") == R"({"error":"Insufficient permissions"})");

  Client shared({.url = running.url()});
  const auto status_as = [&](const char* token) {
    return shared.send({.target = "/4", .headers = {{"Authorization", token}}}).value().status;
  };
  CHECK(std::vector{status_as("root"), status_as("w"), status_as("nope"), status_as("")} ==
        std::vector{200, 403, 401, 401});
}

TEST_CASE_FIXTURE(Folder, "a JSON Web Token counts only if it is signed, current and meant for this server") {
  const Running running(graded_service(), listener("jwt: {secret: s3cret, issuer: us, audience: queue}"));
  const auto token = [&](std::string_view more) {
    return jwt(fmt::format(R"({{"iss":"us","aud":["x","queue"],{}}})", more));
  };
  const std::time_t now = std::time(nullptr);
  const std::string good =
      token(fmt::format(R"("sub":"ann","role":"read-write","nbf":{},"exp":{}.5)", now, now + 3600));
  CHECK(answer(running, good) == "ann");
  CHECK(statuses(running, token(R"("roles":["read-only","write-only"])")) == "200 200 403 403");
  CHECK(statuses(running, token(R"("role":"guest")")) == "403 403 403 403");

  const std::string claims = base64url(R"({"iss":"us","aud":"queue","role":"admin"})");
  for (const auto& [bad, cause] : std::vector<std::pair<std::string, std::string>>{
           {token(fmt::format(R"("exp":{})", now - 100)), "expired"},
           {token(R"("exp":0)"), "expired"},
           {token(R"("exp":"never")"), "not a number"},
           {token(fmt::format(R"("nbf":{})", now + 3600)), "not valid yet"},
           {jwt(R"({"iss":"them","aud":"queue"})"), "another issuer"},
           {jwt(R"({"iss":"us"})"), "another audience"},
           {jwt("not JSON"), "not JSON"},
           {base64url(R"({"alg":"none"})") + "." + claims + ".", "not signed"},
           {good.substr(0, good.find('.') + 1) + claims + good.substr(good.rfind('.')), "not signed"}}) {
    CAPTURE(cause);
    CHECK(answer(running, bad).contains(cause));
    CHECK(statuses(running, bad) == "401 401 401 401");
  }
}

TEST_CASE_FIXTURE(Folder, "tokens may be signed with an RSA or an Ed25519 key") {
  const std::string_view claims = R"({"sub":"ann","role":"admin"})";
  for (const std::string type : {"RSA", "ED25519"}) {
    openssl({"genpkey", "-algorithm", type, "-out", "private"});
    openssl({"pkey", "-in", "private", "-pubout", "-out", "public"});
    const Running running(graded_service(), listener("jwt: {public_key_file: public}"));
    std::vector<std::string> signer{"pkeyutl", "-sign", "-rawin", "-inkey", "private", "-in", "unsigned"};
    if (type == "RSA") signer.insert(signer.end(), {"-digest", "sha256"});
    CHECK(answer(running, jwt(claims, signer)) == "ann");
    const std::string public_key = test::read_file(folder.path("public"));
    CHECK(answer(running, jwt(claims, {"dgst", "-sha256", "-binary", "-hmac", public_key, "unsigned"}))
              .contains("not signed"));
  }
  CHECK(Server::check(listener("jwt: {public_key_file: private}"))
            .error()
            .message.contains("BEGIN PUBLIC KEY"));
}

TEST_CASE_FIXTURE(Folder,
                  "TLS carries requests, the client verifies it, and a renewed certificate takes effect") {
  make_certificate("a");
  const Running running(echo_service(), listener("tls: {cert_file: a.crt, key_file: a.key}"));
  const auto secure = [&](const std::string& ca_file) {
    return Client({.url = fmt::format("https://127.0.0.1:{}", running.port), .ca_file = ca_file});
  };
  const std::string first = folder.write("first.crt", test::read_file(folder.path("a.crt")));
  Client client = secure(first);
  const std::string large(90'000, 'x');
  CHECK(client.post("/p", large).value().body == "POST /p " + large);
  CHECK(secure("").get("/p").error().message.contains("not trusted"));
  CHECK(running.send({.target = "/p"}).body == R"({"error":"this listener speaks TLS; use https://"})");

  folder.write("a.crt", "half written");
  CHECK(secure(first).get("/p"));
  make_certificate("a");
  CHECK(secure(folder.path("a.crt")).get("/p"));
  CHECK_FALSE(secure(first).get("/p"));
  CHECK(client.get("/p"));

  make_certificate("a", "DNS:other.example.org");
  CHECK(secure(folder.path("a.crt")).get("/p").error().message.contains("another host name"));
}

TEST_CASE_FIXTURE(Folder, "a certificate or key that cannot be used is named") {
  make_certificate("a");
  make_certificate("b");
  openssl({"pkey", "-in", "a.key", "-aes256", "-passout", "pass:word", "-out", "locked.key"});
  const auto problem = [&](std::string_view files) { return Server::check(listener(files)).error().message; };
  CHECK(problem("tls: {cert_file: a.crt, key_file: b.key}").contains("does not belong"));
  CHECK(problem("tls: {cert_file: a.key, key_file: a.key}").contains("not a PEM certificate"));
  CHECK(problem("tls: {cert_file: a.crt, key_file: locked.key}").contains("without a passphrase"));
}

TEST_CASE_FIXTURE(Folder, "mistakes in a listener's credentials are config errors") {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"tls: {cert_file: missing, key_file: config.yaml}", "No such file"},
           {"tls: {cert_file: config.yaml}", "has no `key_file`"},
           {"tokens: {}", "is empty"},
           {"tokens: {a: {token: t}}", "has no `role`"},
           {"tokens: {a: {token: t, role: readonly}}", "read-only"},
           {"token: t, tokens: {a: {token: t, role: read-only}}", "same token"},
           {"token: 't '", "ends with a space"},
           {"jwt: {issuer: us}", "either `secret` or `public_key_file`"},
           {"jwt: {secret: s}, auth: none", "both"}}) {
    const auto config = load(keys);
    CAPTURE(keys);
    REQUIRE_FALSE(config);
    CHECK(config.error().size() == 1);
    CHECK_MESSAGE(render(config.error()).contains(cause), render(config.error()));
  }
}

}  // namespace
}  // namespace ackbridge::http
