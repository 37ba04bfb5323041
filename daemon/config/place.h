#pragma once

#include <memory>
#include <string>

namespace ackbridge::config {

// Where something stands in a config file. Lines and columns count from 1, and columns in bytes.
struct Place {
  std::string file;
  int line = 0;  // 0: the file as a whole.
  int column = 0;
  int width = 1;
  std::shared_ptr<const std::string> text;  // The whole file, secrets included: only render() may show it.
};

template <class T>
struct Placed {
  T value{};
  Place place;
};

}  // namespace ackbridge::config
