/* The C interface between ackbridge and a plugin. C++ plugins use <ackbridge/ackbridge.hpp> instead.
 *
 * No exception, C++ type or allocation crosses it. Bytes are lent: what the host passes or returns is
 * valid until the plugin's function returns, and the host copies what it is given. A struct that may
 * grow begins with its size, and grows only at its end. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AB_ABI_VERSION 1
#define AB_EXPORT __attribute__((visibility("default")))

/* Not terminated by a NUL. */
typedef struct ab_bytes {
  const char* data;
  size_t size;
} ab_bytes;

typedef struct ab_header {
  ab_bytes name;
  ab_bytes value;
} ab_header;

typedef struct ab_input {
  uint32_t struct_size;
  uint32_t attempt; /* From 1. */
  ab_bytes body;
  const ab_header* headers;
  size_t header_count;
  ab_bytes id;  /* The same on every delivery. */
  ab_bytes key; /* The route's key or the queue's partition; else empty. */
} ab_input;

typedef struct ab_output {
  uint32_t struct_size;
  ab_bytes body;
  const ab_header* headers;
  size_t header_count;
  ab_bytes id;        /* A queue stores one message for each id. Optional. */
  ab_bytes partition; /* For a queue whose slot sets none. Optional. */
  ab_bytes fault;     /* If not empty, why it could not be encoded: the input is dead-lettered. */
} ab_output;

typedef uint32_t ab_outcome;
enum {
  AB_ACK,
  AB_DROP,
  AB_RETRY,
  AB_DEAD_LETTER,
  AB_UNDECODABLE, /* Goes to `on_failure.decode`. */
  AB_ERROR        /* Goes to `on_failure.error`. */
};
#define AB_ROUTE_BACKOFF (-1)

typedef uint32_t ab_level;
enum { AB_DEBUG, AB_INFO, AB_WARN, AB_SEVERE };
#define AB_NO_INPUT SIZE_MAX

typedef uint32_t ab_json_kind;
enum { AB_JSON_NULL, AB_JSON_BOOL, AB_JSON_NUMBER, AB_JSON_STRING, AB_JSON_ARRAY, AB_JSON_OBJECT };

/* A document is an array of these in reading order. An array is followed by its items, an object by the
 * name (a string) and the value of each member. */
typedef struct ab_json {
  ab_json_kind kind;
  uint32_t span; /* It and all within it: its next sibling is at `this + span`. */
  ab_bytes text; /* A string without its escapes; a number, boolean or null as it was written. */
} ab_json;

/* An open transaction, within one call. No number is used twice. */
typedef uint64_t ab_txn;

/* The host's side of a call to the plugin. Use it only on the calling thread, during the call. */
typedef struct ab_call {
  const struct ab_host* host;
} ab_call;

/* `input` indexes the inputs of handle(), `slot` the handler's slots. A function that returns an int
 * gives 1 for success; after a 0, last_error() says why. The host remembers a failure to publish, so
 * a handler that ignores one loses nothing. */
typedef struct ab_host {
  uint32_t struct_size;

  /* Every input needs an outcome. `delay_ms` is for AB_RETRY, and may be AB_ROUTE_BACKOFF. */
  void (*settle)(ab_call* call, size_t input, ab_outcome outcome, int64_t delay_ms, ab_bytes reason);
  /* Fails the call as a whole. The inputs of a failed batch are run again, one at a time. */
  void (*fail)(ab_call* call, ab_bytes reason);
  /* Fails bind(), blaming an option and, unless it is 0, a line of that option's text. */
  void (*refuse_option)(ab_call* call, ab_bytes option, uint32_t line, ab_bytes reason);
  ab_bytes (*last_error)(ab_call* call);
  void (*log)(ab_call* call, size_t input, ab_level level, ab_bytes text);

  int (*publish)(ab_call* call, size_t input, size_t slot, const ab_output* output);
  /* commit() and abort() spend the transaction, whether or not they succeed. Using a spent one is
   * refused, and fails the call. One that is left open is discarded with a warning. */
  ab_txn (*begin)(ab_call* call, size_t input, size_t slot);
  int (*add)(ab_call* call, ab_txn txn, const ab_output* output);
  int (*commit)(ab_call* call, ab_txn txn);
  int (*abort)(ab_call* call, ab_txn txn);

  /* NULL, with last_error(), if `text` is not JSON. */
  const ab_json* (*parse_json)(ab_call* call, ab_bytes text);
  /* `text` as a JSON string, valid until the next use of this function. Empty if it is not UTF-8. */
  ab_bytes (*quote_json)(ab_call* call, ab_bytes text);
  int (*is_utf8)(ab_bytes bytes);
} ab_host;

/* Text for people, such as "{id: u64}". NULL or empty: there is none. */
typedef struct ab_contract {
  const char* body;
  const char* headers;
} ab_contract;

typedef struct ab_slot {
  const char* name;
  const ab_contract* admits;
  size_t admit_count;
} ab_slot;

/* Every function but handle() may be NULL. A function fails through ab_host::fail. */
typedef struct ab_handler {
  uint32_t struct_size;
  const char* name;
  ab_contract input;
  const char* options; /* Their contract. */
  const ab_slot* slots;
  size_t slot_count;
  size_t batch_max; /* The most inputs in one call; 0 means 1. */

  /* Checks one route's options, a JSON object, and returns that route's state. `ackbridge check` calls it
   * too, so it should change nothing. What the host lends here lasts until unbind(). Without it, a
   * handler takes no options. */
  void* (*bind)(ab_call* call, ab_bytes options);
  void (*unbind)(void* binding);
  /* Returns one worker's state, on that worker's thread. Without it, the workers share the binding. */
  void* (*set_up)(ab_call* call, void* binding);
  void (*tear_down)(ab_call* call, void* worker);
  void (*handle)(ab_call* call, void* worker, const ab_input* const* inputs, size_t count);
} ab_handler;

typedef struct ab_plugin {
  uint32_t struct_size;
  uint32_t abi_version;
  uint32_t host_size; /* sizeof(ab_host): an older host, which lacks some of it, refuses the plugin. */
  const ab_handler* const* handlers;
  size_t handler_count;
} ab_plugin;

/* The one symbol that a plugin exports. What it returns must last while the plugin is loaded. */
AB_EXPORT const ab_plugin* ackbridge_plugin(void);

#ifdef __cplusplus
}
#endif
