// Answers with its version and the number of its runs, which it keeps in a unique symbol.
#include <ackbridge/abi.h>

inline char& runs() {
  static char count = '0';
  return count;
}

static void handle(ab_call* call, void* /*worker*/, const ab_input* const* /*inputs*/, size_t /*count*/) {
  const char answer[] = {'0' + VERSION, ':', ++runs()};
  call->host->settle(call, 0, AB_DEAD_LETTER, 0, {answer, sizeof answer});
}

const ab_plugin* ackbridge_plugin() {
  static const ab_handler handler{.struct_size = sizeof(ab_handler), .name = "pinned", .handle = handle};
  static const ab_handler* const handlers[] = {&handler};
  static const ab_plugin plugin{sizeof(ab_plugin), AB_ABI_VERSION, sizeof(ab_host), handlers, 1};
  return &plugin;
}
