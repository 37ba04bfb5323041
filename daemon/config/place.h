#pragma once

#include <string>

namespace ackbridge::config {

// Where something stands in a config file. Lines and columns count from 1.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
};

template <class T>
struct Placed {
  T value{};
  Place place;
};

}  // namespace ackbridge::config
