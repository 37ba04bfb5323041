#pragma once

#include <memory>
#include <string_view>

#include "ackbridge/abi.h"
#include "core/result.h"

namespace ackbridge::plugin {

inline constexpr size_t json_depth_max = 512;

// The JSON parser that the host lends to a plugin. It reuses its memory. One thread at a time.
class JsonDocuments {
 public:
  JsonDocuments();
  ~JsonDocuments();

  // The document is valid until clear().
  Result<const ab_json*> parse(std::string_view text);
  void clear();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ackbridge::plugin
