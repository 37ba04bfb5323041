#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace ackbridge::config {

// Where something stands in a config file. Lines and columns count from 1, and columns in bytes.
struct Place {
  std::string file;
  int line = 0;  // 0: the file as a whole.
  int column = 0;
  int width = 1;
  std::shared_ptr<const std::string> text;  // The whole file, secrets included: only render() may show it.

  // Line `number` of `text`; empty if there is none.
  [[nodiscard]] std::string_view source_line(int number) const {
    if (!text || number < 1) return {};
    std::string_view rest = *text;
    for (; number > 1; --number) {
      const size_t end = rest.find('\n');
      if (end == std::string_view::npos) return {};
      rest.remove_prefix(end + 1);
    }
    return rest.substr(0, rest.find('\n'));
  }
};

template <class T>
struct Placed {
  T value{};
  Place place;
};

}  // namespace ackbridge::config
