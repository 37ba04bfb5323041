// Handlers that give one output of the same size for each input, on the route of `stream-stream`.
#include "bench/drain.h"

namespace ackbridge::bench {
namespace {

Measurement handle_stream(Stage& stage, const test::Route& route) {
  test::Rig rig(test::stream_site(stage.redis), nullptr);
  return drain(stage, rig, route);
}

Measurement typed_handler(Stage& stage) {
  return handle_stream(stage,
                       {.handler = "typed", .plugins = test::build_path("tests/bench_plugin/plugins")});
}

Measurement jq_handler(Stage& stage) {
  return handle_stream(stage, {.handler = "jq",
                               .settings = "options: {program: '{n, owner: .key, text: .pad}'}",
                               .plugins = test::build_path("plugins")});
}

const Cases handler_cases{
    {"stream-stream-typed", "a C++ handler from one struct to another", typed_handler, true, plain_case},
    {"stream-stream-jq", "a jq program that builds a new object", jq_handler, true, plain_case},
};

}  // namespace
}  // namespace ackbridge::bench
