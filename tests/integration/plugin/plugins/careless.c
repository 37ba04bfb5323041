/* Misuses the host in the way that the body names. */
#include <ackbridge/abi.h>
#include <string.h>

static int is(const ab_input* input, const char* word) {
  return input->body.size == strlen(word) && memcmp(input->body.data, word, input->body.size) == 0;
}

static void handle(ab_call* call, void* worker, const ab_input* const* inputs, size_t count) {
  static ab_txn kept;
  const ab_host* host = call->host;
  const ab_input* input = inputs[0];
  const ab_output output = {.struct_size = sizeof(ab_output), .body = {"x", 1}};
  const ab_output unsized = {0};
  const ab_txn txn = host->begin(call, 0, 0);
  (void)worker;

  host->add(call, txn, &output);
  if (is(input, "keep")) kept = txn;
  if (!is(input, "keep")) host->commit(call, txn);
  if (is(input, "commit kept")) host->commit(call, kept);
  if (is(input, "commit twice")) host->commit(call, txn);
  if (is(input, "add late")) host->add(call, txn, &output);
  if (is(input, "abort late")) host->abort(call, txn);
  if (is(input, "no such txn")) host->commit(call, 0);
  if (is(input, "no such slot")) host->publish(call, 0, 1, &output);
  if (is(input, "no such input")) host->publish(call, count, 0, &output);
  if (is(input, "no size")) host->publish(call, 0, 0, &unsized);
  if (!is(input, "no outcome"))
    host->settle(call, 0, is(input, "odd outcome") ? 77 : AB_ACK, 0, (ab_bytes){0});
}

const ab_plugin* ackbridge_plugin(void) {
  static const ab_slot slot = {.name = "out"};
  static const ab_handler handler = {.struct_size = sizeof(ab_handler),
                                     .name = "careless",
                                     .slots = &slot,
                                     .slot_count = 1,
                                     .handle = handle};
  static const ab_handler* const handlers[] = {&handler};
  static const ab_plugin plugin = {sizeof(ab_plugin), AB_ABI_VERSION, sizeof(ab_host), handlers, 1};
  return &plugin;
}
