#include "queue/payload/names.h"

#include <algorithm>

#include "core/json_text.h"

namespace ackbridge::queue {
namespace {

Status check_characters(std::string_view what, std::string_view text) {
  unsigned char lowest = 0xff;
  unsigned char highest = 0;
  for (const unsigned char byte : text) {
    lowest = std::min(lowest, byte);
    highest = std::max(highest, byte);
  }
  if (lowest < 0x20)
    return fail(Fault::rejected, "{} `{}` holds a control character", what, printable(text, 60));
  if (highest >= 0x80 && !is_utf8(text)) {
    return fail(Fault::rejected, "{} `{}` is not UTF-8", what, printable(text, 60));
  }
  return {};
}

}  // namespace

Status check_name(std::string_view what, std::string_view name) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  if (name.size() > name_characters_max &&
      static_cast<size_t>(std::ranges::count_if(name, starts_character)) > name_characters_max) {
    return fail(Fault::rejected, "{} `{}` is over the limit of {} characters", what, printable(name, 60),
                name_characters_max);
  }
  return check_characters(what, name);
}

Status check_id(std::string_view what, std::string_view id) {
  if (id.size() > id_bytes_max) {
    return fail(Fault::rejected, "{} `{}` is over the limit of {} bytes", what, printable(id, 60),
                id_bytes_max);
  }
  return check_characters(what, id);
}

Status check_subscription(const Subscription& subscription) {
  RETURN_IF_FAILED(check_name("queue", subscription.name));
  return check_name("group", subscription.group);
}

std::vector<Finding> check_names(const Subscription* subscription, const Destinations& destinations) {
  std::vector<Finding> findings;
  const auto report = [&](const Status& named) {
    if (!named) findings.push_back({true, named.error().message});
  };
  if (subscription != nullptr) report(check_subscription(*subscription));
  for (const Destination& destination : destinations) report(check_name("queue", destination.name));
  return findings;
}

}  // namespace ackbridge::queue
