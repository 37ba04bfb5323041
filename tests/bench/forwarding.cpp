// Routes without a handler, under default settings.
#include "bench/drain.h"

namespace ackbridge::bench {
namespace {

using test::queue_site;
using test::Rig;
using test::stream_site;

Measurement stream_to_stream(Stage& stage) {
  Rig rig(stream_site(stage.redis), nullptr);
  return drain(stage, rig, {});
}

Measurement stream_to_queue(Stage& stage) {
  Rig rig(stream_site(stage.redis), queue_site(stage.postgres));
  return drain(stage, rig, {});
}

Measurement stream_to_partitions(Stage& stage) {
  Rig rig(stream_site(stage.redis), queue_site(stage.postgres));
  return drain(stage, rig, {.slot = "partition_by: body.key"});
}

Measurement queue_to_stream(Stage& stage) {
  Rig rig(queue_site(stage.postgres), stream_site(stage.redis));
  return drain(stage, rig, {});
}

Measurement queue_to_queue(Stage& stage) {
  Rig rig(queue_site(stage.postgres), nullptr);
  return drain(stage, rig, {});
}

const Cases forwarding_cases{
    {"stream-stream", "forward within one Redis", stream_to_stream},
    {"stream-queue", "forward into one partition", stream_to_queue},
    {"stream-queue-partitioned", "forward into partitions, chosen by a member of the body",
     stream_to_partitions},
    {"queue-stream", "forward from all partitions", queue_to_stream},
    {"queue-queue", "forward within one database, keeping the partitions", queue_to_queue},
};

}  // namespace
}  // namespace ackbridge::bench
