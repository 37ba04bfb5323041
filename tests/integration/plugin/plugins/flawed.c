/* A plugin with the one flaw that the build chooses. */
#include <ackbridge/abi.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(CRASHES)
__attribute__((constructor)) static void on_load(void) {
  fputs("no licence file\n", stderr);
  abort();
}
#elif defined(EXITS)
__attribute__((constructor)) static void on_load(void) { exit(0); }
#endif

#ifndef NO_ENTRY
void function_of_another_library(void);

static void handle(ab_call* call, void* worker, const ab_input* const* inputs, size_t count) {
  (void)call, (void)worker, (void)inputs, (void)count;
#ifdef MISSING_SYMBOL
  function_of_another_library();
#endif
}

const ab_plugin* ackbridge_plugin(void) {
  static const ab_slot slots[] = {{.name = "out"}, {.name = "out"}};
  static ab_handler handler = {
      .struct_size = sizeof(ab_handler), .name = "flawed", .slots = slots, .handle = handle};
  static const ab_handler* const handlers[] = {&handler};
  static ab_plugin plugin = {sizeof(ab_plugin), AB_ABI_VERSION, sizeof(ab_host), handlers, 1};
#if defined(OTHER_VERSION)
  plugin.abi_version = 99;
#elif defined(NEWER_HOST)
  plugin.host_size += sizeof(void*);
#elif defined(TWIN_SLOTS)
  handler.slot_count = 2;
#endif
  return &plugin;
}
#endif
