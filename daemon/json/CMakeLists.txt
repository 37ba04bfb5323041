ackbridge_library(json PUBLIC ackbridge::core PRIVATE simdjson::simdjson)
