// The keys of a queue that is reached over HTTP.
#include <fmt/format.h>

#include "config/sections.h"
#include "config/url.h"

namespace ackbridge::config {

Keys remote_keys() {
  return {
      {.name = "token", .type = Type::secret, .meaning = "The bearer token for a remote queue."},
      {.name = "ca_file", .meaning = "The CA certificates of an `https://` queue, in place of the system's."},
      {.name = "protocol",
       .type = Type::choice,
       .meaning = "`queen` keeps to Queen's API even if the remote queue is an ackbridge.",
       .fallback = "auto",
       .choices = {"auto", "queen"}},
  };
}

Remote read_remote(const Value& broker, Diagnostics& diagnostics) {
  const Value& url = broker["url"];
  const Value& ca_file = broker["ca_file"];
  const std::string scheme = scheme_of(url.text);
  Remote remote{.url = scheme + url.text.substr(scheme.size()),
                .token = read_token(broker["token"], diagnostics),
                .queen_api_only = broker["protocol"].text == "queen"};
  while (remote.url.ends_with('/')) remote.url.pop_back();

  if (!remote.url.contains("://") || remote.url.contains(":///") ||
      remote.url.find_first_of("@?# ") != std::string::npos) {
    diagnostics.push_back(
        {url.place, fmt::format("{} is not of the form `{}://HOST[:PORT][/PREFIX]`", url.label, scheme),
         "credentials go in `token`"});
  }
  if (scheme == "http") {
    refuse_keys(broker, {"ca_file"}, "an `https://` URL", diagnostics);
  } else {
    remote.ca_file = read_pem_path(ca_file, diagnostics);
  }
  return remote;
}

}  // namespace ackbridge::config
