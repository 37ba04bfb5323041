// The HTTP cases against a Queen MQ server, with the same clients.
#include <fmt/format.h>

#include <stdexcept>

#include "bench/http_load.h"
#include "core/random.h"

namespace ackbridge::bench {
namespace {

uint16_t queen_port(const Stage& stage) {
  const std::string& url = stage.peers.queen_url;
  if (url.starts_with("http://127.0.0.1:") || url.starts_with("http://localhost:"))
    return static_cast<uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)));
  throw std::runtime_error("the HTTP cases need --queen http://127.0.0.1:PORT");
}

// Runs every step that there is, so that what one stores the next verifies, and times the one named.
Measurement queen_over_http(Stage& stage, std::string_view timed, size_t batch) {
  Workload workload = workload_for(stage, batch);
  workload.count = std::max<size_t>(workload.count / 10, 1);
  const std::string in = "bench-" + random_token();
  const std::string out = timed == "transaction" ? in + "-out" : "";
  const auto run = [&](const Step& step) {
    return run_clients(stage, queen_port(stage), clients_for(batch), workload.count, step);
  };
  const Measurement pushed = run(pushing({.batch = batch, .queue = in}, workload));
  const Measurement consumed = run(consuming({batch, out, in}, workload.count));
  if (!out.empty()) run(consuming({.queue = out}, workload.count));
  Measurement measured = timed == "push" ? pushed : consumed;
  measured.note = "without the CPU of Queen and its database";
  return measured;
}

Case queen_case(std::string_view timed, size_t batch) {
  const std::string ours = fmt::format("http-{}-{}", timed, batch);
  return {"queen-" + ours, fmt::format("Queen MQ: as {}, on a tenth of its count", ours),
          [=](Stage& stage) { return queen_over_http(stage, timed, batch); }, false, ours};
}

const Cases queen_http_cases{queen_case("push", 100), queen_case("ack", 100), queen_case("transaction", 100),
                             queen_case("push", 1),   queen_case("ack", 1),   queen_case("transaction", 1)};

}  // namespace
}  // namespace ackbridge::bench
