#include <fmt/format.h>

#include "cli/commands.h"
#include "config/reference.h"

namespace ackbridge::cli {

int schema(const Arguments& arguments) {
  fmt::print("{}", arguments.markdown ? config::markdown_reference() : config::json_schema());
  return 0;
}

}  // namespace ackbridge::cli
