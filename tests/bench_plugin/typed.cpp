// The benchmark's typed handler: decodes every member into an owning struct, and encodes as many bytes.
#include <ackbridge/ackbridge.hpp>

struct Reading {
  std::uint64_t n;
  std::optional<std::string> key;
  std::optional<std::string> pad;
};

struct Report {
  std::uint64_t n;
  std::optional<std::string> owner;
  std::optional<std::string> text;
};

ab::Outcome typed(const Reading& reading, ab::Out<ab::Slot<"main", Report>> reports) {
  reports.publish(Report{reading.n, reading.key, reading.pad});
  return ab::ack();
}
AB_HANDLER(typed);
