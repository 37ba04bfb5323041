find_package(OpenSSL REQUIRED)
ackbridge_library(queue_payload PUBLIC ackbridge::core PRIVATE ackbridge::json OpenSSL::Crypto)
