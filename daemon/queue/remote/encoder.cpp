#include "queue/remote/encoder.h"

#include <xxhash.h>

#include "core/bytes.h"
#include "queue/payload/payload.h"

namespace ackbridge::queue::remote {
namespace {

class RemoteEncoder final : public Encoder {
 public:
  Status encode(const Output& output, std::string& bytes) const override {
    const size_t start = bytes.size();
    if (const Input* input = output.input) {
      for (const uint64_t word : {input->position.high, input->position.low, content_hash(input->message),
                                  uint64_t{output.slot} << 32 | output.ordinal}) {
        put_word(bytes, word);
      }
    }
    const XXH128_hash_t fingerprint = XXH3_128bits(bytes.data() + start, bytes.size() - start);
    bytes.resize(start);
    put_word(bytes, fingerprint.high64);
    put_word(bytes, fingerprint.low64);

    RETURN_IF_FAILED(payload_->encode(output, bytes));
    if (bytes.size() - start <= bytes_max()) return {};
    return fail(Fault::rejected, "it is over a remote queue's limit of {} MiB", bytes_max() >> 20);
  }

  // Half of a server's limit on a request, which also holds other inputs' outputs.
  [[nodiscard]] size_t bytes_max() const override { return size_t{32} << 20; }

 private:
  std::unique_ptr<Encoder> payload_ = make_payload_encoder();
};

}  // namespace

std::unique_ptr<Encoder> make_encoder() { return std::make_unique<RemoteEncoder>(); }

}  // namespace ackbridge::queue::remote
