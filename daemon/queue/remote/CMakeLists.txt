ackbridge_library(queue_remote PUBLIC ackbridge::core ackbridge::http PRIVATE ackbridge::json ackbridge::queue_payload
                  PkgConfig::xxhash)
