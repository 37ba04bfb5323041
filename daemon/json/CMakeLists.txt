find_package(OpenSSL REQUIRED)
ackbridge_library(json PUBLIC ackbridge::core PRIVATE simdjson::simdjson OpenSSL::Crypto)
