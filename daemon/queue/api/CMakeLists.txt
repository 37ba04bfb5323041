ackbridge_library(queue_api PUBLIC ackbridge::core
                  PRIVATE ackbridge::http ackbridge::json ackbridge::queue_payload ackbridge::queue_store)
ackbridge_embed(ackbridge_queue_api queue_api_sql.h ackbridge::queue::api::sql sql/*.sql)
