ackbridge_library(queue_payload PUBLIC ackbridge::core PRIVATE ackbridge::json)
