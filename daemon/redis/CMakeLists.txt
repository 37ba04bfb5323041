find_package(OpenSSL REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
ackbridge_library(redis PUBLIC ackbridge::core PRIVATE PkgConfig::hiredis PkgConfig::xxhash OpenSSL::SSL simdjson::simdjson)
ackbridge_embed(ackbridge_redis redis/lua.h ackbridge::redis::lua lua/*.lua)
