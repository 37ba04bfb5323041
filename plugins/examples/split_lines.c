/* A plugin in plain C: each line of the body becomes a message, with the input's headers. */
#include <ackbridge/abi.h>
#include <string.h>

static void split_lines(ab_call* call, void* worker, const ab_input* const* inputs, size_t count) {
  (void)worker;
  for (size_t index = 0; index < count; ++index) {
    const ab_input* input = inputs[index];
    const ab_txn txn = call->host->begin(call, index, 0);
    for (size_t at = 0; at < input->body.size;) {
      const char* line = input->body.data + at;
      const char* end = memchr(line, '\n', input->body.size - at);
      const ab_output output = {.struct_size = sizeof(ab_output),
                                .body = {line, end != NULL ? (size_t)(end - line) : input->body.size - at},
                                .headers = input->headers,
                                .header_count = input->header_count};
      call->host->add(call, txn, &output);
      at += output.body.size + 1;
    }
    call->host->commit(call, txn);
    call->host->settle(call, index, AB_ACK, AB_ROUTE_BACKOFF, (ab_bytes){0});
  }
}

static const ab_contract bytes = {.body = "bytes"};
static const ab_slot slots[] = {{.name = "lines", .admits = &bytes, .admit_count = 1}};
static const ab_handler handler = {.struct_size = sizeof(ab_handler),
                                   .name = "split_lines",
                                   .input = {.body = "bytes"},
                                   .slots = slots,
                                   .slot_count = 1,
                                   .handle = split_lines};
static const ab_handler* const handlers[] = {&handler};

const ab_plugin* ackbridge_plugin(void) {
  static const ab_plugin plugin = {sizeof(ab_plugin), AB_ABI_VERSION, sizeof(ab_host), handlers, 1};
  return &plugin;
}
