find_package(OpenSSL REQUIRED GLOBAL)
# Debian describes its compiled library to pkg-config; conda-forge has the header and a CMake package.
find_package(httplib QUIET)
if(NOT httplib_FOUND)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()
ackbridge_library(http PUBLIC ackbridge::core PRIVATE ackbridge::json httplib::httplib OpenSSL::SSL)
# Without this, the client spends a round trip on `Expect: 100-continue` before every body over 1 KiB.
target_compile_definitions(ackbridge_http PRIVATE CPPHTTPLIB_EXPECT_100_THRESHOLD=0)
