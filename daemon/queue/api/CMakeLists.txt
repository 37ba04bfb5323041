ackbridge_library(queue_api PUBLIC ackbridge::core PRIVATE ackbridge::http ackbridge::json ackbridge::queue_store)
