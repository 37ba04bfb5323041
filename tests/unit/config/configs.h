#pragma once

#include <doctest/doctest.h>

#include <string>

#include "config/load.h"

namespace ackbridge::config {

// Three lines.
inline const std::string two_brokers =
    "brokers:\n  redis: {url: 'redis://localhost'}\n  queue: {url: 'postgresql://localhost/db'}\n";

// A file whose route `r` has `lines` from line 8 on.
inline std::string route_with(const std::string& lines) {
  return two_brokers +
         "routes:\n  r:\n    source: {broker: redis, stream: in}\n    out: {o: {broker: queue, queue: "
         "out}}\n" +
         lines;
}

inline Config accepted(const std::string& text) {
  auto config = parse(text, "/etc/ab/routes.yaml");
  REQUIRE_MESSAGE(config, render(config.error()));
  return std::move(*config);
}

inline Diagnostics mistakes(const std::string& text) {
  auto config = parse(text, "routes.yaml");
  REQUIRE_MESSAGE(!config, text);
  return config.error();
}

// The file has one mistake, on `line`, with a remedy; its report holds `words`.
inline void check_refused(const std::string& text, int line, const std::string& words) {
  const Diagnostics found = mistakes(text);
  const std::string report = render(found);
  INFO(report);
  CHECK(found.size() == 1);
  CHECK(found.front().place.line == line);
  CHECK(!found.front().help.empty());
  CHECK_MESSAGE(report.contains(words), words);
}

}  // namespace ackbridge::config
