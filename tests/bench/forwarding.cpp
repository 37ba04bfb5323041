// Routes without a handler, under default settings.
#include "bench/directions.h"

namespace ackbridge::bench {
namespace {

Case forwarding_case(const std::string& direction, std::string description) {
  return {direction, std::move(description), [=](Stage& stage) { return forward(stage, direction); }};
}

const Cases forwarding_cases{
    forwarding_case(plain_case, "forward within one Redis"),
    forwarding_case("stream-queue", "forward into one partition"),
    forwarding_case("stream-queue-partitioned", "forward into partitions, chosen by a member of the body"),
    forwarding_case("queue-stream", "forward from all partitions"),
    forwarding_case("queue-queue", "forward within one database, keeping the partitions"),
};

}  // namespace

Measurement forward(Stage& stage, std::string_view direction) {
  test::Rig rig = rig_for(stage, direction);
  return drain(stage, rig, {.slot = direction.ends_with("-partitioned") ? "partition_by: body.key" : ""});
}

}  // namespace ackbridge::bench
