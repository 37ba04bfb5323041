#include "program.h"

#include <dlfcn.h>

#include <algorithm>
#include <new>

namespace jq {
namespace {

// libjq leaves destructors on each thread that has used it, so it must outlive this plugin.
void keep_libjq_loaded() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&jq_init), &library) != 0)
    dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
}

jq_state* new_state() {
  keep_libjq_loaded();
  jq_state* const state = jq_init();
  if (state == nullptr) throw std::bad_alloc();
  return state;
}

// jq reports `jq: error: CAUSE at <top-level>, line N`, and then quotes that line.
ab::BadOption compile_error(std::string_view report, std::string_view program) {
  constexpr std::string_view prefix = "jq: error: ";
  constexpr std::string_view place = " at <top-level>, line ";
  if (report.starts_with(prefix)) report.remove_prefix(prefix.size());
  std::uint32_t line = 0;
  if (const std::size_t at = report.find(place); at != std::string_view::npos) {
    std::from_chars(report.begin() + at + place.size(), report.end(), line);
    const std::string_view written = program.substr(0, program.find_last_not_of(" \n") + 1);
    // The first line is the preamble, and the end of the text may lie past the last line.
    line = std::clamp<std::uint32_t>(line - 1, 1,
                                     static_cast<std::uint32_t>(std::ranges::count(written, '\n')) + 1);
    report = report.substr(0, at);
  }
  const std::string where = line == 0 ? "" : " (line " + std::to_string(line) + ')';
  return {"program", "the program does not compile: " + std::string(report) + where, line};
}

void keep_first_report(void* first, jv report) {
  auto& kept = *static_cast<std::string*>(first);
  if (const Value message(jq_format_error(report)); kept.empty()) kept = message.text();
}

void write_to_log(void* context, jv value) {
  static_cast<const ab::Context*>(context)->info(Value(value).text());
}

jv headers_of(const ab::Context& context) {
  jv headers = jv_object();
  for (const auto& [name, value] : context.headers())
    headers = jv_object_set(headers, make_string(name), make_string(value));
  return headers;
}

}  // namespace

Program::Program(const std::string& text)
    : state_(new_state(), [](jq_state* state) { jq_teardown(&state); }),
      reads_headers_(text.find("$headers") != std::string::npos) {
  if (text.find('\0') != std::string::npos) throw ab::BadOption("program", "the program holds a NUL byte");
  // libjq fixes its variables when it compiles, so the headers come in beside the body.
  const std::string preamble = reads_headers_ ? ".[0] as $headers | .[1] |\n" : ". |\n";
  std::string report;
  jq_set_error_cb(state_.get(), keep_first_report, &report);
  const bool compiled = jq_compile(state_.get(), (preamble + text).c_str()) != 0;
  jq_set_error_cb(state_.get(), nullptr, nullptr);
  if (!compiled) throw compile_error(report, text);
}

void Program::start(Value body, const ab::Context& context) {
  error_.reset();
  jq_set_debug_cb(state_.get(), write_to_log, const_cast<ab::Context*>(&context));
  jq_set_stderr_cb(state_.get(), write_to_log, const_cast<ab::Context*>(&context));
  jq_start(state_.get(), reads_headers_ ? JV_ARRAY(headers_of(context), body.release()) : body.release(), 0);
}

std::optional<Value> Program::next() {
  Value result(jq_next(state_.get()));
  if (result.kind() != JV_KIND_INVALID) return result;
  if (jv_invalid_has_msg(result.copy()) != 0) error_ = Value(jv_invalid_get_msg(result.release())).text();
  return std::nullopt;
}

std::optional<ab::Outcome> Program::failure() {
  if (error_) return ab::failure("jq: " + *error_);
  if (jq_halted(state_.get()) == 0) return std::nullopt;
  const Value message(jq_get_error_message(state_.get()));
  if (message.kind() == JV_KIND_INVALID) return std::nullopt;  // A plain `halt`.
  // libjq 1.7 frees the message again at every later start, unless a halt without one overwrites it.
  jq_start(state_.get(), jv_null(), 0);
  jq_halt(state_.get(), jv_invalid(), jv_invalid());
  return ab::dead_letter(message.text());
}

}  // namespace jq
