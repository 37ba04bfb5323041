// Header contracts, read and written.
#include <ackbridge/ackbridge.hpp>

struct Chunk {
  std::uint64_t size;
};

struct ChunkMeta {
  std::uint64_t task_id;
  std::uint32_t chunk_no;
  std::uint32_t chunks_total;
};

struct DoneMeta {
  std::uint64_t task_id;
  std::uint32_t chunk_no;
};

struct ChunkDone {
  using Headers = DoneMeta;
  std::string output_key;
};

using Events = ab::Slot<"events", ChunkDone>;

ab::Outcome convert(const Chunk& /*chunk*/, ab::Headers<ChunkMeta> meta, ab::Out<Events> events) {
  const ChunkDone done{"chunks/" + std::to_string(meta.task_id) + "/" + std::to_string(meta.chunk_no) +
                       ".part"};
  events.publish(done, DoneMeta{meta.task_id, meta.chunk_no});
  return ab::ack();
}
AB_HANDLER(convert);
