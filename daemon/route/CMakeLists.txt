find_package(simdjson REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
ackbridge_library(route PUBLIC ackbridge::core PRIVATE simdjson::simdjson PkgConfig::xxhash)
