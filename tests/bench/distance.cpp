// Several daemons, and brokers that are further away. All of these run only on request.
#include <fmt/format.h>

#include "bench/directions.h"

namespace ackbridge::bench {
namespace {

Case two_daemons_case(const std::string& direction) {
  return {"wide-two-" + direction, "two daemons on one route",
          [=](Stage& stage) {
            test::Rig rig = rig_for(stage, direction);
            load(rig.source(), "in", stage.workload);
            return forward_loaded(stage, rig, test::Via::direct, 2);
          },
          false, direction};
}

Case delay_case(const std::string& direction) {
  return {"wide-delay-" + direction, "through a proxy that adds 2 ms to each round trip",
          [=](Stage& stage) {
            test::Rig rig = rig_for(stage, direction);
            load(rig.source(), "in", stage.workload);
            for (test::Site* site : {&rig.source(), &rig.destination()}) site->proxy().delay(test::Millis(1));
            return forward_loaded(stage, rig, test::Via::proxy);
          },
          false, direction};
}

Case remote_case(const std::string& direction) {
  return {"wide-remote-" + direction, "with a queue that another daemon serves over HTTP",
          [=](Stage& stage) {
            auto queue = test::remote_site("auto", stage.postgres);
            auto stream = test::stream_site(stage.redis);
            if (direction.starts_with("queue")) std::swap(queue, stream);
            test::Rig rig(std::move(stream), std::move(queue));
            auto measured = drain(stage, rig, {});
            measured.note = "without the CPU of the serving daemon";
            return measured;
          },
          false, direction};
}

const Cases distance_cases{
    two_daemons_case("stream-stream"), two_daemons_case("queue-stream"), delay_case("stream-stream"),
    delay_case("stream-queue"),        delay_case("queue-stream"),       delay_case("queue-queue"),
    remote_case("stream-queue"),       remote_case("queue-stream"),
};

}  // namespace
}  // namespace ackbridge::bench
