/* Passes each body on, with a header that tells which build of this plugin has run. */
#include <ackbridge/abi.h>

static void stamp(ab_call* call, void* worker, const ab_input* const* inputs, size_t count) {
  (void)worker;
  static const ab_header edition = {{"edition", 7}, {EDITION, sizeof EDITION - 1}};
  for (size_t index = 0; index < count; ++index) {
    const ab_txn txn = call->host->begin(call, index, 0);
    const ab_output output = {.struct_size = sizeof(ab_output),
                              .body = inputs[index]->body,
                              .headers = &edition,
                              .header_count = 1};
    call->host->add(call, txn, &output);
    call->host->commit(call, txn);
    call->host->settle(call, index, AB_ACK, AB_ROUTE_BACKOFF, (ab_bytes){0});
  }
}

static const ab_contract bytes = {.body = "bytes"};
static const ab_slot slots[] = {{.name = "main", .admits = &bytes, .admit_count = 1}};
static const ab_handler handler = {.struct_size = sizeof(ab_handler),
                                   .name = "stamp",
                                   .input = {.body = "bytes"},
                                   .slots = slots,
                                   .slot_count = 1,
                                   .handle = stamp};
static const ab_handler* const handlers[] = {&handler};

const ab_plugin* ackbridge_plugin(void) {
  static const ab_plugin plugin = {sizeof(ab_plugin), AB_ABI_VERSION, sizeof(ab_host), handlers, 1};
  return &plugin;
}
