#include "queue/api/handlers.h"

namespace ackbridge::queue::api {

Reply delete_queue(const Call& call) {
  VALUE_OR_RETURN(existed, call.store.delete_queue(call.names[0]));
  return http::Response{.body = fmt::format(R"({{"deleted":{0},"queue":{1},"existed":{0}{2}}})", existed,
                                            json_string(call.names[0]),
                                            existed ? "" : R"(,"message":"Queue not found")")};
}

}  // namespace ackbridge::queue::api
