#include <iostream>

#include "cli/desk.h"
#include "cli/terminal.h"

namespace ackbridge::cli {
namespace {

class Sender {
 public:
  Sender(const Target& place, const Output& pattern) : output_(pattern) {
    const Destination destination{place.subscription.name, place.subscription.layout};
    encoder_ = place.broker.broker->make_encoder(destination);
    publisher_ = place.broker.broker->make_publisher({destination});
  }

  Status add(std::string_view body) {
    output_.message.body = body;
    if (const Status added = outbox_.add(output_, *encoder_); !added) {
      RETURN_IF_FAILED(flush());
      return fail(Fault::rejected, "message {} cannot be stored: {}", sent_ + 1, added.error().message);
    }
    return outbox_.size() < 1000 && outbox_.bytes().size() < (4 << 20) ? Status() : flush();
  }

  Status flush() {
    if (!outbox_.empty()) RETURN_IF_FAILED(publisher_->send(outbox_));
    bar_.show(sent_ += outbox_.size(), 0);
    outbox_.clear();
    return {};
  }

  [[nodiscard]] uint64_t sent() const { return sent_; }

 private:
  Output output_;
  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<Publisher> publisher_;
  Outbox outbox_;
  ProgressBar bar_;
  uint64_t sent_ = 0;
};

Status add_lines(Sender& sender) {
  std::ios::sync_with_stdio(false);
  std::string line;
  for (bool is_first = true; std::getline(std::cin, line); is_first = false) {
    if (is_first && line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
    if (is_first && (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff")))
      return fail(Fault::rejected, "the input is UTF-16; save it as UTF-8");
    if (line.ends_with('\r')) line.pop_back();
    if (line.find_first_not_of(" \t") != std::string::npos) RETURN_IF_FAILED(sender.add(line));
    // A person, or a slow program, should not have to fill a batch.
    if (std::cin.rdbuf()->in_avail() <= 0) RETURN_IF_FAILED(sender.flush());
  }
  return {};
}

Result<uint64_t> send_to(const Target& place, const Arguments& arguments) {
  std::vector<Field> headers;
  for (const std::string_view header : arguments.headers) {
    const size_t equals = header.find('=');
    if (equals == std::string_view::npos)
      return fail(Fault::rejected, "write the header `{}` as NAME=VALUE", printable(header));
    headers.push_back({header.substr(0, equals), header.substr(equals + 1)});
  }
  const bool is_queue = place.broker.is_queue;
  if (!is_queue && (!arguments.id.empty() || arguments.partition != "Default"))
    return fail(Fault::rejected, "--id and --partition apply only to a queue");
  if (!arguments.id.empty() && arguments.bodies.size() != 1)
    return fail(Fault::rejected, "--id needs exactly one BODY, since the queue would refuse the others");

  Sender sender(place, {.message = {.headers = headers},
                        .id = arguments.id,
                        .partition = is_queue ? std::string_view(arguments.partition) : ""});
  Status status = arguments.bodies.empty() ? add_lines(sender) : Status();
  for (const std::string& body : arguments.bodies) {
    if (status) status = sender.add(body);
  }
  if (status) status = sender.flush();
  if (status) return sender.sent();
  return fail(status.error().fault, "{} (after {})", status.error().message,
              counted(sender.sent(), "message"));
}

Status send_and_report(const Desk& desk) {
  VALUE_OR_RETURN(place, desk.place(desk.arguments.target));
  VALUE_OR_RETURN(sent, send_to(place, desk.arguments));
  desk.answer(JsonObject().add("sent", sent),
              fmt::format("sent {} to `{}`", counted(sent, "message"), printable(place.subscription.name)));
  return {};
}

}  // namespace

int send_messages(const Arguments& arguments) { return at_desk(arguments, send_and_report); }

}  // namespace ackbridge::cli
